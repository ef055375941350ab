/* A measurement first numbers the rows that the samples reach, and then adds up their messages. */
#include "rules/pyroscope/evidence/size.h"

#include "model/link.h"
#include "rules/pyroscope/evidence/dense_size.h"
#include "rules/pyroscope/evidence/wire_size.h"

enum {
    LINK_TEXTS = 2 + 16 + 2 + 32, /* a span id and a trace id, in hex */
    LINK_LABELS = 2,
    FLAG = 2,
    SYMBOL_FLAGS = 3 * FLAG, /* that a converted mapping has if its locations have lines */
};

struct pl_scales {
    const pl_dataset *data;
    pl_equality *equality;
    pl_arena *arena;
    bool is_converted;
    uint32_t *numbers[PL_TABLE_COUNT]; /* 0 for a row that is not reached */
    uint32_t *last_users;              /* of each mapping: a count of the samples measured */
    uint32_t samples_measured;
    int64_t *sums;
    size_t sum_count;

    /* Of the measurement in hand. */
    bool is_as_written;
    bool drops_unread_labels;
    const uint32_t *firsts[PL_TABLE_COUNT]; /* NULL where equal rows stay apart */
    uint32_t counts[PL_TABLE_COUNT];
    PL_VECTOR(pl_row) reached;
    uint8_t *id_sizes; /* of each location, for a pprof */
};

static const pl_table pprof_tables[] = {PL_LOCATIONS, PL_MAPPINGS, PL_FUNCTIONS, PL_STRINGS};

pl_scales *pl_new_scales(pl_equality *equality)
{
    const pl_dataset *data = equality->data;
    pl_scales *s = PL_NEW(equality->arena, pl_scales, 1);
    *s = (pl_scales){.data = data,
                     .equality = equality,
                     .arena = equality->arena,
                     .is_converted = pl_pyroscope_converts(data),
                     .last_users = PL_NEW(equality->arena, uint32_t, data->mappings.count)};
    for (size_t i = 0; i < PL_COUNT_OF(pprof_tables); i++)
        s->numbers[pprof_tables[i]] =
            PL_NEW(s->arena, uint32_t, pl_row_count(data, pprof_tables[i]));
    s->numbers[PL_ATTRIBUTES] = PL_NEW(s->arena, uint32_t, data->attributes.count);
    s->id_sizes = pl_alloc(s->arena, data->locations.count, 1);
    s->numbers[PL_LINKS] = PL_NEW(s->arena, uint32_t, data->links.count);
    return s;
}

uint64_t pl_count_sampled_frames(const pl_dataset *data)
{
    uint64_t frames = 0;
    PL_EACH_ROW (sample, data->samples)
        frames += pl_sample_frames(data, sample).count;
    return frames;
}

/* ---- Numbering ---- */

static uint32_t row_for(const pl_scales *s, pl_table table, pl_ref ref)
{
    return s->firsts[table] ? s->firsts[table][pl_row_of(ref)] : pl_row_of(ref);
}

/* The values of attributes and the ids of links become strings. */
PL_INLINE void reach(pl_scales *s, pl_table table, pl_ref ref)
{
    uint32_t row = row_for(s, table, ref);
    if (s->numbers[table][row] || (row == 0 && (table == PL_STRINGS || !s->is_converted)))
        return;
    bool is_text = table == PL_ATTRIBUTES || table == PL_LINKS;
    s->counts[PL_STRINGS] += table == PL_LINKS;
    s->numbers[table][row] = ++s->counts[is_text ? PL_STRINGS : table];
    PL_PUSH(s->arena, s->reached) = (pl_row){table, row};
}

PL_INLINE void reach_strings(pl_scales *s, pl_table table, pl_span rows)
{
#pragma GCC unroll 16
    PL_EACH_COLUMN (column, table)
        if (pl_columns[column].target == PL_STRINGS)
            PL_EACH_ITEM (row, rows)
                reach(s, PL_STRINGS, pl_refs(s->data, column)[row]);
}

static uint32_t build_id_of(const pl_dataset *data, uint32_t mapping)
{
    uint32_t label = pl_find_label(data, data->mappings.labels[mapping], PL_KEY_BUILD_ID "gnu");
    return label == PL_NO_ROW ? PL_UNSET : pl_row_of(data->labels.attribute[label]);
}

static void reach_from(pl_scales *s, pl_row from)
{
    const pl_dataset *data = s->data;
    if (from.table == PL_LOCATIONS) {
        reach(s, PL_MAPPINGS, data->locations.mapping[from.row]);
        PL_EACH_ITEM (line, data->locations.lines[from.row])
            reach(s, PL_FUNCTIONS, data->lines.function[line]);
    } else if (from.table == PL_FUNCTIONS) {
        reach_strings(s, PL_FUNCTIONS, (pl_span){from.row, 1});
    } else if (from.table == PL_MAPPINGS) {
        reach_strings(s, PL_MAPPINGS, (pl_span){from.row, 1});
        if (build_id_of(data, from.row))
            reach(s, PL_ATTRIBUTES, build_id_of(data, from.row));
    }
}

static bool has_label(const pl_scales *s, uint32_t attribute)
{
    if (!s->is_converted && !s->drops_unread_labels)
        return true;
    return pl_pyroscope_label(s->data, attribute).kind != PL_ANY_NOTHING &&
           !(s->is_converted && pl_str_is(pl_attribute_key(s->data, attribute), PL_KEY_SERVICE));
}

static void reach_from_sample(pl_scales *s, uint32_t sample, pl_span frames)
{
    const pl_dataset *data = s->data;
    size_t next = s->reached.count;
    PL_EACH_ITEM (label, data->samples.labels[sample]) {
        uint32_t attribute = pl_row_of(data->labels.attribute[label]);
        if (!has_label(s, attribute))
            continue;
        reach_strings(s, PL_ATTRIBUTES, (pl_span){attribute, 1});
        if (s->is_converted)
            reach(s, PL_ATTRIBUTES, attribute);
    }
    if (pl_row_of(data->samples.link[sample]))
        reach(s, PL_LINKS, data->samples.link[sample]);
    const pl_ref *locations = data->frames.location;
    const uint32_t *numbers = s->numbers[PL_LOCATIONS];
    PL_EACH_ITEM (frame, frames)
        if (!numbers[pl_row_of(locations[frame])])
            reach(s, PL_LOCATIONS, locations[frame]);
    for (; next < s->reached.count; next++)
        reach_from(s, s->reached.items[next]);
}

static void reach_from_header(pl_scales *s, uint32_t profile)
{
    const pl_profiles *profiles = &s->data->profiles;
    reach_strings(s, PL_SAMPLE_TYPES, profiles->sample_types[profile]);
    reach_strings(s, PL_PERIOD_TYPES, profiles->period_type[profile]);
    if (s->is_converted)
        return;
    reach_strings(s, PL_PROFILES, (pl_span){profile, 1});
    reach_strings(s, PL_COMMENTS, profiles->comments[profile]);
    if (s->data->mappings.count > 1) {
        reach(s, PL_MAPPINGS, 1);
        reach_from(s, (pl_row){PL_MAPPINGS, 1});
    }
}

/* A pprof keeps the order of its tables, and all rows of those that lose none. */
static void number_in_order(pl_scales *s, pl_table table)
{
    bool keeps_all = !pl_can_shed_rows(s->data, table);
    uint32_t count = 0;
    for (uint32_t row = 1; row < pl_row_count(s->data, table); row++) {
        if (keeps_all)
            reach(s, table, row);
        if (s->numbers[table][row])
            s->numbers[table][row] = ++count;
    }
}

/* ---- Sizes ---- */

PL_INLINE uint64_t number_of(const pl_scales *s, pl_table table, pl_ref ref)
{
    if (!s->is_as_written)
        return s->numbers[table][row_for(s, table, ref)];
    const pl_table_state *state = &s->data->state[table];
    return state->ids_are_rows || state->renumber ? pl_row_of(ref)
                                                  : pl_written(s->data, table, ref);
}

/* A row's numbers, flags and references, and in a pprof its unknown fields. With a constant table
 * the loop comes down to a line for each column. */
PL_INLINE uint64_t cells(const pl_scales *s, pl_table table, uint32_t row)
{
    uint64_t size = s->is_converted ? 0 : pl_unknown_fields(s->data, table, row).size;
#pragma GCC unroll 16
    PL_EACH_COLUMN (column, table) {
        const pl_column_info *info = &pl_columns[column];
        const void *all = pl_cells(s->data, column);
        if (info->type == PL_CELL_ID)
            size += pl_number_bytes(number_of(s, table, row));
        else if (!pl_has(s->data, column) || (s->is_converted && column == PL_LINE_COLUMN))
            continue;
        else if (info->type == PL_CELL_NUMBER)
            size += pl_number_bytes(((const uint64_t *)all)[row]);
        else if (info->type == PL_CELL_FLAG)
            size += pl_number_bytes(((const bool *)all)[row]);
        else if (info->type == PL_CELL_REF)
            size += pl_number_bytes(number_of(s, info->target, ((const pl_ref *)all)[row]));
    }
    return size;
}

PL_INLINE uint64_t list(const pl_scales *s, pl_table table, pl_span rows)
{
    uint64_t size = 0;
    PL_EACH_ITEM (row, rows)
        size += pl_message_bytes(cells(s, table, row));
    return size;
}

PL_INLINE uint64_t entry_size(const pl_scales *s, pl_row entry)
{
    const pl_dataset *data = s->data;
    switch (entry.table) {
    case PL_STRINGS:
        return pl_message_bytes(data->strings.text[entry.row].size);
    case PL_ATTRIBUTES:
        return pl_message_bytes(
            pl_pyroscope_text(pl_pyroscope_label(data, entry.row), s->arena).size);
    case PL_LINKS:
        return LINK_TEXTS;
    case PL_LOCATIONS:
        return pl_message_bytes(cells(s, PL_LOCATIONS, entry.row) +
                                list(s, PL_LINES, data->locations.lines[entry.row]));
    case PL_MAPPINGS:
        return s->is_converted ? 0 : pl_message_bytes(cells(s, PL_MAPPINGS, entry.row));
    default:
        return pl_message_bytes(cells(s, PL_FUNCTIONS, entry.row));
    }
}

/* Its conversion writes a mapping again for each sample that has a frame in it. */
static uint64_t repeated_mappings(pl_scales *s, pl_span frames)
{
    const pl_dataset *data = s->data;
    uint64_t size = 0;
    s->samples_measured++;
    PL_EACH_ITEM (frame, frames) {
        uint32_t location = pl_row_of(data->frames.location[frame]);
        uint32_t mapping = pl_row_of(data->locations.mapping[location]);
        if (s->last_users[mapping] == s->samples_measured)
            continue;
        s->last_users[mapping] = s->samples_measured;
        s->numbers[PL_MAPPINGS][mapping] = ++s->counts[PL_MAPPINGS];
        size += pl_message_bytes(
            cells(s, PL_MAPPINGS, mapping) +
            pl_number_bytes(s->numbers[PL_ATTRIBUTES][build_id_of(data, mapping)]) +
            (data->locations.lines[location].count > 0 ? SYMBOL_FLAGS : 0));
    }
    return size;
}

PL_INLINE uint64_t labels_size(const pl_scales *s, uint32_t sample)
{
    const pl_dataset *data = s->data;
    uint64_t size = 0;
    PL_EACH_ITEM (label, data->samples.labels[sample]) {
        uint32_t row = pl_row_of(data->labels.attribute[label]);
        if (has_label(s, row))
            size += pl_message_bytes(
                s->is_converted
                    ? pl_number_bytes(number_of(s, PL_STRINGS, data->attributes.key[row])) +
                          pl_number_bytes(s->numbers[PL_ATTRIBUTES][row])
                    : cells(s, PL_ATTRIBUTES, row));
    }
    uint32_t link = pl_row_of(data->samples.link[sample]);
    return size + (link
                       ? LINK_LABELS * pl_message_bytes(pl_number_bytes(1) +
                                                        pl_number_bytes(s->numbers[PL_LINKS][link]))
                       : 0);
}

PL_INLINE uint64_t location_ids_size(const pl_scales *s, pl_span frames)
{
    const pl_ref *locations = s->data->frames.location;
    uint64_t size = 0;
    uint32_t known = s->is_converted ? 0 : s->data->locations.count;
    PL_EACH_ITEM (frame, frames)
        size += PL_LIKELY(locations[frame] < known)
                    ? s->id_sizes[locations[frame]]
                    : pl_varint_bytes(number_of(s, PL_LOCATIONS, locations[frame]));
    return size;
}

PL_INLINE uint64_t sample_size(pl_scales *s, uint32_t sample, pl_span frames, const int64_t *values,
                               uint32_t types)
{
    uint64_t ids = location_ids_size(s, frames);
    uint64_t numbers = 0;
    for (uint32_t type = 0; type < types; type++)
        numbers += pl_varint_bytes((uint64_t)values[type]);
    uint64_t size = pl_packed_bytes(ids) + pl_packed_bytes(numbers) + labels_size(s, sample);
    return s->is_converted
               ? pl_message_bytes(size) + repeated_mappings(s, frames)
               : pl_message_bytes(size + pl_unknown_fields(s->data, PL_SAMPLES, sample).size);
}

static uint64_t header_size(const pl_scales *s, uint32_t profile)
{
    const pl_profiles *profiles = &s->data->profiles;
    uint64_t comments = 0;
    PL_EACH_ITEM (row, profiles->comments[profile])
        comments += pl_varint_bytes(number_of(s, PL_STRINGS, s->data->comments.text[row]));
    return cells(s, PL_PROFILES, profile) +
           list(s, PL_SAMPLE_TYPES, profiles->sample_types[profile]) +
           list(s, PL_PERIOD_TYPES, profiles->period_type[profile]) + pl_packed_bytes(comments) +
           pl_message_bytes(0);
}

/* ---- A measurement ---- */

static void start(pl_scales *s, bool has_fates, bool drops_unread_labels, bool merges_rows)
{
    for (size_t i = 0; i < s->reached.count; i++)
        s->numbers[s->reached.items[i].table][s->reached.items[i].row] = 0;
    s->reached.count = 0;
    memset(s->counts, 0, sizeof s->counts);
    s->is_as_written = !has_fates && !s->is_converted;
    s->drops_unread_labels = drops_unread_labels;
    for (size_t i = 0; i < PL_COUNT_OF(pprof_tables); i++)
        s->firsts[pprof_tables[i]] =
            merges_rows && !s->is_converted && pl_can_shed_rows(s->data, pprof_tables[i])
                ? pl_first_equal(s->equality, pprof_tables[i])
                : NULL;
}

/* For each sample, its values with those that it inherits. */
static const int64_t *sum_values(pl_scales *s, pl_push push, const pl_fate *fates, uint32_t types)
{
    const pl_dataset *data = s->data;
    uint64_t scale = 1;
    if (s->is_converted &&
        pl_str_is(pl_pyroscope_profile_type(data, push.profile, s->arena), PL_PYROSCOPE_SCALES))
        scale = (uint64_t)data->profiles.period[push.profile];

    size_t count = (size_t)push.count * types + 1;
    if (s->sum_count < count) {
        s->sum_count = PL_MAX(count, 2 * s->sum_count);
        s->sums = pl_alloc(s->arena, s->sum_count, sizeof *s->sums);
    }
    memset(s->sums, 0, count * sizeof *s->sums);
    for (uint32_t i = 0; i < push.count; i++) {
        int64_t *sums = s->sums + (size_t)(fates ? fates[i].heir : i) * types;
        for (uint32_t type = 0; type < types; type++)
            sums[type] = (int64_t)((uint64_t)sums[type] +
                                   (s->is_converted
                                        ? pl_observed_total(data, push.samples[i]).low * scale
                                        : (uint64_t)pl_sample_value(data, push.samples[i], type)));
    }
    return s->sums;
}

PL_INLINE pl_span kept_frames(const pl_dataset *data, uint32_t sample, const pl_fate *fate)
{
    pl_span frames = pl_sample_frames(data, sample);
    return fate ? (pl_span){frames.start + frames.count - fate->depth, fate->depth} : frames;
}

/* The tables as they stand, with all of their rows. */
static uint64_t written_tables_size(const pl_scales *s)
{
    uint64_t size = 0;
    for (size_t i = 0; i < PL_COUNT_OF(pprof_tables); i++)
        for (uint32_t row = 1; row < pl_row_count(s->data, pprof_tables[i]); row++)
            size += entry_size(s, (pl_row){pprof_tables[i], row});
    return size;
}

/* Numbers the rows that a push needs, and gives their size. */
static uint64_t reached_tables_size(pl_scales *s, pl_push push, const pl_fate *fates)
{
    reach_from_header(s, push.profile);
    for (uint32_t i = 0; i < push.count; i++)
        if (!fates || fates[i].heir == i)
            reach_from_sample(s, push.samples[i],
                              kept_frames(s->data, push.samples[i], fates ? &fates[i] : NULL));
    for (size_t i = 0; i < PL_COUNT_OF(pprof_tables) && !s->is_converted; i++)
        number_in_order(s, pprof_tables[i]);

    uint64_t size = 0;
    for (size_t i = 0; i < s->reached.count; i++)
        size += entry_size(s, s->reached.items[i]);
    return size;
}

static uint64_t measure(pl_scales *scales, pl_push push, const pl_fate *fates)
{
    const pl_dataset *data = scales->data;
    uint64_t size = scales->is_as_written ? written_tables_size(scales)
                                          : reached_tables_size(scales, push, fates);
    size += header_size(scales, push.profile);
    for (uint32_t row = 0; !scales->is_converted && row < data->locations.count; row++)
        scales->id_sizes[row] = (uint8_t)pl_varint_bytes(number_of(scales, PL_LOCATIONS, row));

    /* Values that are missing take no room, however many types there are. */
    uint32_t types = data->profiles.sample_types[push.profile].count;
    types = scales->is_converted ? 1 : PL_MIN(types, data->values.count / PL_MAX(push.count, 1));
    const int64_t *sums = sum_values(scales, push, fates, types);
    scales->counts[PL_MAPPINGS] = 0;
    for (uint32_t i = 0; i < push.count; i++)
        if (!fates || fates[i].heir == i)
            size += sample_size(scales, push.samples[i],
                                kept_frames(data, push.samples[i], fates ? &fates[i] : NULL),
                                sums + (size_t)i * types, types);
    return size;
}

uint64_t pl_pyroscope_size(pl_scales *scales, pl_push push, const pl_fate *fates,
                           bool drops_unread_labels)
{
    start(scales, fates != NULL, drops_unread_labels, fates != NULL);
    if (scales->is_as_written && !drops_unread_labels && pl_is_dense(scales->data, push))
        return header_size(scales, push.profile) + pl_dense_size(scales->data, push, scales->arena);
    return measure(scales, push, fates);
}

uint64_t pl_pyroscope_rough_size(pl_scales *scales, pl_push push, const pl_fate *fates)
{
    start(scales, true, true, false);
    return measure(scales, push, fates);
}
