#include "proto/decode.h"

#include "model/any_value.h"
#include "model/link.h"
#include "model/slices.h"
#include "proto/decoder.h"

enum {
    /* Slices may overlap, so a small file could describe stacks without end. */
    MOST_FRAMES_PER_BYTE = 256,
    LONGEST_SHORT_RECORD = 1 + PL_LONGEST_VARINT + 0x7f,
    LONG_MESSAGE = 1024,
    READ_AHEAD = 1024,
};

const uint8_t *pl_decode_any_field(pl_decoder *d, const pl_message *message, const uint8_t *start,
                                   const uint8_t *end)
{
    const uint8_t *at = start;
    pl_wire_field wire;
    pl_wire_status status = pl_read_field(&at, end, &wire);
    if (status != PL_WIRE_OK) {
        pl_note_unreadable(d, message, wire, status, start);
        return end;
    }

    const pl_field *field = pl_field_of(message, wire.number);
    if (field->kind == PL_FIELD_UNKNOWN)
        pl_keep_unknown(d, message, wire.number, pl_str_between(start, at));
    else if (!pl_field_takes(field, wire.type))
        pl_note_wrong_type(d, message, wire, start);
    else if (wire.type == PL_WIRE_BYTES)
        pl_store_bytes(d, d->data, message, field, pl_open_owner(d->data, field),
                       pl_field_bytes(&wire), start, at <= d->roomy_end);
    else
        pl_store_number(d, d->data, field, pl_open_owner(d->data, field),
                        wire.type == PL_WIRE_VARINT ? wire.value : pl_read_fixed64(wire.content),
                        start);
    return at;
}

/* ---- Sizing the tables, so that the large ones never have to move ---- */

typedef struct census {
    size_t rows[PL_TABLE_COUNT + 1];
    size_t bytes[PL_TABLE_COUNT + 1];
    size_t runs[PL_TABLE_COUNT + 1]; /* of consecutive records */
    size_t datasets;
    pl_table last;
} census;

/* Whether a field's records have rows of their own to count. */
static bool is_outer(const pl_field *field)
{
    return pl_is_decoded(field) &&
           (pl_field_table(field) <= PL_PROFILES || field->kind == PL_FIELD_PART);
}

/* For each one-byte tag of records that only need counting, their table plus one; else 0. */
typedef struct tag_tables {
    uint8_t of[UINT8_MAX + 1];
} tag_tables;

static void find_tag_tables(tag_tables *tables, const pl_message *message)
{
    *tables = (tag_tables){0};
    for (unsigned number = 1; number < 16; number++) {
        const pl_field *field = pl_field_of(message, number);
        if (!is_outer(field) && field->kind != PL_FIELD_DATASETS)
            tables->of[number << 3 | PL_WIRE_BYTES] = (uint8_t)(pl_field_table(field) + 1);
    }
}

static inline void count_record(census *seen, pl_table table, size_t size, pl_table *previous)
{
    seen->rows[table]++;
    seen->bytes[table] += size;
    seen->runs[table] += table != *previous;
    *previous = table;
}

/* Counts the usual records from `at` on, and returns their end. */
static const uint8_t *skim_briskly(census *seen, const tag_tables *tables, const uint8_t *at,
                                   const uint8_t *end, pl_table *previous)
{
    pl_table last = *previous;
    while (end - at >= LONGEST_SHORT_RECORD && tables->of[*at]) {
        const uint8_t *content = at + 1;
        uint64_t size;
        if (!pl_read_length(&content, &size) || (size >= 0x80 && size > (size_t)(end - content)))
            break;
        PL_PREFETCH(at, READ_AHEAD);
        count_record(seen, tables->of[*at] - 1U, size, &last);
        at = content + size;
    }
    *previous = last;
    return at;
}

/* Counts records down to a profile's and a dictionary's, and does not look inside those. */
static void skim(census *seen, const pl_message *message, pl_str bytes)
{
    tag_tables tables;
    bool is_long = bytes.size >= LONG_MESSAGE;
    if (is_long)
        find_tag_tables(&tables, message);
    pl_table previous = PL_NO_TABLE;
    pl_wire_field wire;
    for (const uint8_t *at = bytes.data, *end = at + bytes.size;
         at < end && pl_read_field(&at, end, &wire) == PL_WIRE_OK;) {
        const pl_field *field = pl_field_of(message, wire.number);
        if (wire.type == PL_WIRE_BYTES && field->kind == PL_FIELD_DATASETS) {
            seen->datasets++;
            continue;
        }
        if (wire.type == PL_WIRE_BYTES && is_outer(field))
            skim(seen, field->message, pl_field_bytes(&wire));
        count_record(seen, pl_field_table(field), (size_t)(at - wire.content), &previous);
        if (is_long)
            at = skim_briskly(seen, &tables, at, end, &previous);
    }
    seen->last = previous;
}

static void reserve_tables(pl_dataset *data, census *seen)
{
    size_t *rows = seen->rows;
    size_t samples = rows[PL_SAMPLES];
    size_t sample_bytes = seen->bytes[PL_SAMPLES];
    size_t types = rows[PL_SAMPLE_TYPES] / PL_MAX(rows[PL_PROFILES], 1);

    rows[PL_LINES] = rows[PL_LOCATIONS] + rows[PL_LOCATIONS] / 8;
    rows[PL_FRAMES] = seen->bytes[PL_FRAMES] + seen->bytes[PL_STACKS];
    if (pl_convention_of(data, PL_STACKS) == PL_INLINED) {
        rows[PL_STACKS] = samples;
        rows[PL_FRAMES] += rows[PL_FRAMES] == 0 ? sample_bytes : 0;
    }
    rows[PL_VALUES] =
        (size_t)PL_MIN((uint64_t)samples * types, sample_bytes) + PL_MIN(sample_bytes, 256);
    if (pl_has(data, PL_TIMESTAMP)) {
        rows[PL_TIMESTAMPS] = sample_bytes / sizeof(uint64_t);
        rows[PL_LABELS] = 2 * samples + rows[PL_LOCATIONS];
    }

    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        bool adds_row_zero =
            pl_tables[table].is_dictionary && pl_convention_of(data, table) != PL_BY_INDEX;
        size_t slack = pl_tables[table].first == pl_tables[table].last && rows[table] > 0
                           ? PL_PACKED_OVERWRITE
                           : 0;
        pl_reserve_rows(data, table, PL_MIN(rows[table] + slack + adds_row_zero, PL_MAX_ROWS));
        if (adds_row_zero)
            pl_open_row(data, table);
    }
}

/* ---- Datasets ---- */

static void complete(pl_decoder *d, pl_dataset *data, size_t size)
{
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        if (pl_tables[table].is_dictionary && pl_row_count(data, table) == 0) {
            pl_append_row(data, table);
            data->state[table].is_missing = true;
        }
    }
    /* Even a profile with no samples has its place in their order. */
    uint32_t next = 0;
    PL_EACH_ROW (profile, data->profiles) {
        data->profiles.samples[profile].start = next;
        next += data->profiles.samples[profile].count;
    }

    if (pl_has(data, PL_STACK_SLICE) && pl_resolve_slices(data) / MOST_FRAMES_PER_BYTE > size) {
        pl_damage *damage = pl_note_damage(d->document, PL_DAMAGE_OVER_LIMIT, PL_NO_OFFSET);
        if (damage)
            damage->description =
                pl_format(data->arena,
                          "the stacks overlap so much that they have over %d frames for each byte",
                          MOST_FRAMES_PER_BYTE);
    }
    pl_link(data, d->scratch);
}

static void decode_dataset(pl_decoder *d, const pl_message *message, pl_str bytes, census *seen,
                           pl_arena *arena)
{
    pl_dataset *outer = d->data;
    d->data = &d->document->datasets[d->document->dataset_count++];
    pl_init_dataset(d->data, d->dialect, arena);
    d->data->path = d->path;
    reserve_tables(d->data, seen);
    message->decode(d, bytes);
    complete(d, d->data, bytes.size);
    d->data = outer;
}

/* Whether the first field is one that a profile has once. Those have the highest numbers. */
static bool opens_with_header(const pl_document *document, const pl_layout *layout)
{
    pl_str rest = document->payload;
    pl_wire_field first;
    if (!pl_take_field(&rest, &first))
        return false;
    const pl_field *field = pl_field_of(layout->root, first.number);
    return field->kind != PL_FIELD_UNKNOWN && !pl_is_repeated(field);
}

void pl_decode(const pl_reader *reader, pl_document *document, const pl_layout *layout)
{
    pl_arena *arena = reader->model;
    census seen = {.last = PL_NO_TABLE};
    skim(&seen, layout->root, document->payload);
    document->format = layout->format;
    document->layout = layout;
    document->layout_name = layout->name;
    document->last_table = layout->root->table == PL_PROFILES ? seen.last : PL_NO_TABLE;
    document->is_streamed =
        layout->root->table == PL_PROFILES && opens_with_header(document, layout);
    document->starts_over = layout->root->table == PL_PROFILES
                                ? seen.runs[PL_SAMPLE_TYPES] > 1
                                : seen.runs[PL_RESOURCE_GROUPS] > 1 && seen.runs[PL_STRINGS] > 1;
    document->datasets = pl_alloc(arena, 1 + seen.datasets, sizeof *document->datasets);
    document->dataset_count = 0;

    pl_decoder d = {
        .document = document,
        .root = layout->root,
        .dialect = pl_cached_dialect(reader->cache, layout),
        .scratch = reader->scratch,
        .roomy_end = pl_roomy_end(document->payload),
        .path = reader->path,
        .max_nesting = reader->limits.nesting,
    };
    decode_dataset(&d, layout->root, document->payload, &seen, arena);
}

/* ---- Structures ---- */

typedef struct embedding {
    pl_dataset *data;
    const pl_field *field;
    bool is_unwelcome; /* there is a string index, and the layout has none */
} embedding;

/* NOLINTNEXTLINE(readability-non-const-parameter): the visitor's signature */
static bool embed(void *context, uint64_t *number, pl_str *text)
{
    (void)text;
    embedding *e = context;
    e->is_unwelcome |= !e->field->list;
    if (e->field->list) {
        size_t owner = pl_open_owner(e->data, e->field);
        pl_extend_list(e->data, e->field, owner, pl_open_row(e->data, PL_EMBEDDED), 1);
        PL_OPEN_CELL(pl_ref, e->data, PL_EMBEDDED_TEXT) =
            pl_pack(e->data->arena, &e->data->wide, *number);
    }
    return false;
}

/* Returns what is wrong with the value, or NULL. */
static const char *store_value(pl_decoder *d, const pl_field *field, pl_str bytes,
                               const uint8_t *at)
{
    PL_OPEN_CELL(pl_str, d->data, field->column) = bytes;
    if (field->list)
        PL_OPEN_CELL(pl_span, d->data, field->list) = (pl_span){0};

    embedding e = {d->data, field, false};
    pl_any_status status = pl_walk_any(
        bytes, &(pl_any_visitor){.index = embed, .context = &e, .max_nesting = d->max_nesting},
        NULL);
    pl_damage *damage = status == PL_ANY_TOO_DEEP
                            ? pl_note_damage(d->document, PL_DAMAGE_OVER_LIMIT,
                                             (size_t)(at - d->document->payload.data))
                            : NULL;
    if (damage) {
        damage->description =
            pl_format(d->data->arena, "a value is nested more than %zu deep", d->max_nesting);
        damage->advice = "if the input is sound, raise --max-nesting";
    }
    if (status == PL_ANY_MALFORMED)
        return "is malformed";
    return e.is_unwelcome ? "holds a string index, which this layout does not have" : NULL;
}

/* Returns what is wrong with a second one, or NULL. pprof lets it replace the first. Other readers
 * merge the two, so no reading is safe. */
static const char *store_lone_message(pl_decoder *d, const pl_field *field, pl_str bytes,
                                      const uint8_t *at)
{
    pl_dataset *data = d->data;
    pl_table table = field->message->table;
    bool is_second = PL_OPEN_CELL(pl_span, data, field->list).count > 0;
    if (is_second)
        pl_clear_row(data, table, --*pl_row_counter(data, table));
    if (is_second && field->is_once)
        pl_note_restart(d, field, at);
    PL_OPEN_CELL(pl_span, data, field->list) = (pl_span){pl_row_count(data, table), 1};
    field->message->decode(d, bytes);
    return is_second && !field->is_once && !pl_follows(data, PL_READ_BY_PPROF) ? "occurs twice"
                                                                               : NULL;
}

void pl_store_structure(pl_decoder *d, const pl_message *message, const pl_field *field,
                        pl_str bytes, const uint8_t *at)
{
    const char *problem = NULL;
    if (field->kind == PL_FIELD_VALUE) {
        problem = store_value(d, field, bytes, at);
    } else if (field->kind == PL_FIELD_MESSAGE) {
        problem = store_lone_message(d, field, bytes, at);
    } else if (field->kind == PL_FIELD_PART) {
        PL_OPEN_CELL(bool, d->data, field->column) = true;
        field->message->decode(d, bytes);
    } else {
        census seen = {0};
        skim(&seen, field->message, bytes);
        PL_OPEN_CELL(uint64_t, d->data, field->column)++;
        decode_dataset(d, field->message, bytes, &seen, d->data->arena);
    }
    if (problem)
        pl_note_bad_field(d, message, (uint64_t)(field - message->fields), at, problem);
}
