/* A probe of the first few records of each kind rules out most layouts, usually all but one. The
 * rest are decoded in order of promise, until one reads without a fault and no rival is left. */
#include "proto/otlp/detect.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "model/reach.h"
#include "proto/decode.h"
#include "proto/otlp/otlp.h"

enum {
    PROBED_FIELDS = 24, /* of a message */
    MISFIT_WEIGHT = 8,  /* in fields that fit */
    PROFILE_ID_SIZE = 16,
};

typedef struct candidate {
    const pl_layout *layout;

    /* From the probe. */
    unsigned fits;
    unsigned misfits; /* wrong wire types, and fields of other layouts */
    bool is_unpacked;
    unsigned oddities; /* legal, but not what producers write */

    /* From decoding. */
    uint64_t wire_faults;
    uint64_t faults;
} candidate;

/* ---- The probe ---- */

static size_t count_items(const pl_field *field, const pl_wire_field *wire)
{
    if (wire->type != PL_WIRE_BYTES)
        return 1;
    if (field->kind == PL_FIELD_FIXEDS)
        return (size_t)wire->value / sizeof(uint64_t);
    size_t count = 0;
    for (size_t i = 0; i < wire->value; i++)
        count += wire->content[i] < 0x80;
    return count;
}

/* Samples tell most. Resources and scopes tell so little that they are left to the decoding. */
static unsigned probed_repeats(const pl_message *message)
{
    return message->table == PL_SAMPLES
               ? 3
               : message->table != PL_RESOURCES && message->table != PL_SCOPES;
}

/* Unless `is_thorough`, it stops at the first misfit. */
static void probe(candidate *c, const uint32_t *known, const pl_message *message, pl_str bytes,
                  bool is_thorough)
{
    uint8_t repeats[PL_MOST_FIELDS] = {0};
    size_t values = 0;
    size_t timestamps = 0;
    pl_wire_field wire;
    for (int i = 0;
         i < PROBED_FIELDS && (is_thorough || c->misfits == 0) && pl_take_field(&bytes, &wire);
         i++) {
        const pl_field *field = pl_field_of(message, wire.number);
        if (field->kind == PL_FIELD_UNKNOWN) {
            c->misfits +=
                wire.number < PL_MOST_FIELDS && (known[message->table] >> wire.number & 1);
        } else if (!pl_field_takes(field, wire.type) ||
                   (field->kind == PL_FIELD_MESSAGE && !field->is_once &&
                    repeats[wire.number] > 0)) {
            c->misfits++;
        } else if (pl_is_decoded(field) &&
                   repeats[wire.number]++ < probed_repeats(field->message)) {
            c->fits++;
            probe(c, known, field->message, pl_field_bytes(&wire), is_thorough);
        } else if (pl_is_run(field)) {
            c->is_unpacked |= wire.type != PL_WIRE_BYTES;
            values += field->column == PL_VALUE ? count_items(field, &wire) : 0;
            timestamps += field->column == PL_TIMESTAMP ? count_items(field, &wire) : 0;
        }
    }
    if (message->table == PL_SAMPLES && (c->layout->customs & PL_EVENT_VALUES))
        c->oddities +=
            values + timestamps == 0 || (values > 0 && timestamps > 0 && values != timestamps);
}

static bool has_only_resources(pl_str payload)
{
    for (pl_wire_field wire; pl_take_field(&payload, &wire);)
        if (wire.number > 1 && wire.number < pl_otlp_layouts[PL_OTLP_1_6].root->field_count)
            return false;
    return true;
}

static int64_t fit_of(const candidate *c)
{
    return (int64_t)c->fits - (int64_t)c->misfits * MISFIT_WEIGHT;
}

/* Fills `found` with the layouts that may fit, the most promising first, and returns how many. If
 * none may, it gives the nearest. */
static size_t find_candidates(const pl_reader *reader, const uint32_t *known, pl_str payload,
                              candidate *found)
{
    bool lacks_tables = has_only_resources(payload);
    size_t count = 0;
    for (size_t release = PL_OTLP_LAYOUT_COUNT; release-- > 0;) {
        candidate c = {.layout = &pl_otlp_layouts[release]};
        if (!lacks_tables && release < PL_OTLP_1_6)
            continue;
        probe(&c, known, c.layout->root, payload, false);
        c.oddities += (unsigned)c.is_unpacked + (lacks_tables && release >= PL_OTLP_1_6);
        c.oddities = 2 * c.oddities + (reader->likely_layout && c.layout != reader->likely_layout);
        if (c.misfits > 0)
            continue;
        size_t at = count++;
        for (; at > 0 && found[at - 1].oddities > c.oddities; at--)
            found[at] = found[at - 1];
        found[at] = c;
    }

    for (size_t release = PL_OTLP_LAYOUT_COUNT; count == 0 && release-- > 0;) {
        candidate c = {.layout = &pl_otlp_layouts[release]};
        probe(&c, known, c.layout->root, payload, true);
        if (release == PL_OTLP_NEWEST || fit_of(&c) > fit_of(found))
            *found = c;
    }
    return PL_MAX(count, 1);
}

/* ---- Judging a reading ---- */

static unsigned count_foreign_fields(const pl_document *document, const uint32_t *known)
{
    unsigned count = 0;
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        for (uint32_t bits = document->unknown_numbers[table] & known[table]; bits;
             bits &= bits - 1)
            count++;
    return count;
}

static uint64_t count_faults(const pl_dataset *data)
{
    uint64_t faults = 0;
    for (pl_column column = 1; column < PL_COLUMN_COUNT; column++)
        if (pl_columns[column].type == PL_CELL_REF && pl_has(data, column))
            PL_EACH_BROKEN (row, pl_refs(data, column), pl_cell_count(data, column))
                faults++;

    PL_EACH_ROW (profile, data->profiles) {
        size_t id_size = data->profiles.id[profile].size;
        faults += id_size != 0 && id_size != PROFILE_ID_SIZE;
        faults += data->profiles.payload[profile].size > 0 &&
                  data->profiles.payload_format[profile].size == 0;
        PL_EACH_ITEM (sample, data->profiles.samples[profile])
            faults += !pl_has_its_values(data, sample, data->profiles.sample_types[profile].count);
    }
    return faults;
}

/* Enough of a reading to tell whether another says the same. */
static uint64_t digest(const pl_document *document)
{
    uint64_t hash = 0;
    for (const pl_dataset *data = document->datasets;
         data < document->datasets + document->dataset_count; data++) {
        const uint32_t counts[] = {data->values.count, data->labels.count,
                                   data->header_labels.count, data->comments.count,
                                   data->timestamps.count};
        for (size_t i = 0; i < PL_COUNT_OF(counts); i++)
            hash = pl_hash_number(hash, counts[i]);
        PL_EACH_ROW (row, data->values)
            hash = pl_hash_number(hash, (uint64_t)data->values.value[row]);
        PL_EACH_ROW (row, data->samples)
            hash = pl_hash_number(hash, data->samples.link[row]);
    }
    return hash;
}

static uint32_t count_orphans(const pl_dataset *data, pl_arena *scratch)
{
    const bool *is_used = pl_used_rows(data, scratch).rows[PL_ATTRIBUTES];
    uint32_t orphans = 0;
    PL_EACH_ROW (row, data->attributes)
        orphans += !is_used[row];
    return orphans;
}

/* Whether a reading that fits the wire leaves `rival` nothing to add: it would read the same, or it
 * could not read the samples at all. */
static bool settles(const pl_document *document, const pl_layout *rival)
{
    const pl_dataset *data = document->datasets;
    size_t ours = (size_t)(document->layout - pl_otlp_layouts);
    size_t theirs = (size_t)(rival - pl_otlp_layouts);
    if (ours + theirs == PL_OTLP_1_4 + PL_OTLP_1_5 && PL_MAX(ours, theirs) == PL_OTLP_1_5)
        return true;
    if (document->dataset_count == 1 ? data->profiles.count == 0
                                     : !data[1].state[PL_STRINGS].is_missing)
        return true;
    if (data->samples.count > 0 && ((document->layout->customs ^ rival->customs) & PL_EVENT_VALUES))
        return true;
    if (PL_MIN(ours, theirs) != PL_OTLP_1_8 || PL_MAX(ours, theirs) != PL_OTLP_1_9)
        return false;
    PL_EACH_ROW (profile, data->profiles)
        if (data->profiles.id[profile].size + data->profiles.payload[profile].size +
                data->profiles.comments[profile].count + data->profiles.labels[profile].count >
            0)
            return false;
    return true;
}

/* What 1.10 reads as a value, 1.8 and 1.9 read as a link. Most values are too large for that. */
static bool values_are_no_links(const pl_document *document)
{
    const pl_dataset *data = document->datasets;
    for (uint32_t row = 0;
         document->layout == &pl_otlp_layouts[PL_OTLP_1_10] && row < data->values.count; row++)
        if ((uint64_t)data->values.value[row] >= data->links.count)
            return true;
    return false;
}

typedef struct detector {
    const pl_reader *reader;
    pl_document *document;
    pl_document blank;     /* as it was before any decoding */
    const uint32_t *known; /* see pl_cached_otlp_numbers() */
} detector;

static void decode_as(detector *d, candidate *c)
{
    pl_document *document = d->document;
    if (document->layout == c->layout)
        return;
    if (document->layout)
        *document = d->blank;
    pl_arena_clear(d->reader->model);
    pl_decode(d->reader, document, c->layout);
    c->wire_faults =
        document->damage[PL_DAMAGE_BAD_FIELD].count + count_foreign_fields(document, d->known);
}

static void judge(detector *d, candidate *c)
{
    decode_as(d, c);
    c->faults = 0;
    for (size_t i = 0; i < d->document->dataset_count; i++)
        c->faults += count_faults(&d->document->datasets[i]);
}

static int compare_readings(const candidate *a, const candidate *b)
{
    if (a->wire_faults != b->wire_faults)
        return PL_COMPARE(a->wire_faults, b->wire_faults);
    return a->faults != b->faults ? PL_COMPARE(a->faults, b->faults)
                                  : PL_COMPARE(a->oddities, b->oddities);
}

/* Leaves the document decoded in the best of the candidates. Returns a rival that fits as well
 * and disagrees, or NULL. */
static const pl_layout *choose(detector *d, candidate *candidates, size_t count)
{
    candidate *best = candidates;
    const pl_layout *rival = NULL;
    bool has_close_second = false;
    decode_as(d, best);

    for (candidate *next = candidates + 1; next < candidates + count; next++) {
        decode_as(d, best);
        if (best->wire_faults == 0 && settles(d->document, next->layout))
            continue;
        judge(d, best);
        if (best->wire_faults + best->faults == 0 &&
            (next->oddities > best->oddities || values_are_no_links(d->document)))
            break;

        uint64_t meaning = digest(d->document);
        uint32_t orphans = count_orphans(d->document->datasets, d->reader->scratch);
        judge(d, next);
        int order = compare_readings(next, best);
        bool disagrees = digest(d->document) != meaning && next->wire_faults == best->wire_faults;
        has_close_second |= disagrees && PL_MAX(next->faults, best->faults) <=
                                             2 * PL_MIN(next->faults, best->faults);
        if (order == 0 && disagrees) {
            bool is_tidier = count_orphans(d->document->datasets, d->reader->scratch) < orphans;
            rival = is_tidier ? best->layout : rival ? rival : next->layout;
            best = is_tidier ? next : best;
        } else if (order < 0) {
            rival = NULL;
            best = next;
        }
    }
    decode_as(d, best);
    d->document->is_layout_guessed = rival || has_close_second;
    return rival;
}

static void note_misfit(const detector *d)
{
    pl_document *document = d->document;
    const pl_damage *bad = &document->damage[PL_DAMAGE_BAD_FIELD];
    const pl_damage *unknown = &document->damage[PL_DAMAGE_UNKNOWN_FIELD];
    /* One field of the wrong type is a slip of the encoder, not another layout. */
    if (count_foreign_fields(document, d->known) == 0 && bad->count < 2)
        return;

    const pl_damage *example = bad->count > 0 ? bad : unknown;
    pl_damage *damage = pl_note_damage(document, PL_DAMAGE_NO_LAYOUT, example->offset);
    if (damage)
        damage->description =
            pl_format(d->reader->arena,
                      d->reader->layout ? "the payload is not in layout %s: %s"
                                        : "no layout fits the payload; in %s, the nearest, %s",
                      document->layout->name, example->description);
    document->is_layout_guessed = !d->reader->layout;
}

void pl_decode_otlp(const pl_reader *reader, pl_document *document)
{
    detector d = {.reader = reader, .document = document, .blank = *document};
    d.known = pl_cached_otlp_numbers(reader->cache);

    candidate candidates[PL_OTLP_LAYOUT_COUNT] = {{.layout = reader->layout}};
    size_t count =
        reader->layout ? 1 : find_candidates(reader, d.known, document->payload, candidates);
    const pl_layout *rival = choose(&d, candidates, count);
    note_misfit(&d);
    if (rival)
        pl_note_damage(document, PL_DAMAGE_AMBIGUOUS_LAYOUT, PL_NO_OFFSET)->description = pl_format(
            reader->arena,
            "layouts %s and %s both fit the payload, and read it differently; %s was taken",
            document->layout->name, rival->name, document->layout->name);
}
