#include "rules/pyroscope/evidence/dense_size.h"

#include "base/cpu.h"
#include "rules/pyroscope/evidence/wire_size.h"

enum {
    TWO_BYTES = 1 << 7, /* the least number that takes as many */
    THREE_BYTES = 1 << 14,
    FOUR_BYTES = 1 << 21,
};

bool pl_refers_by_rows(const pl_dataset *data)
{
    static const pl_table with_ids[] = {PL_LOCATIONS, PL_MAPPINGS, PL_FUNCTIONS};
    for (size_t i = 0; i < PL_COUNT_OF(with_ids); i++)
        if (!data->state[with_ids[i]].ids_are_rows || pl_row_count(data, with_ids[i]) > FOUR_BYTES)
            return false;
    return data->strings.count <= FOUR_BYTES && pl_convention_of(data, PL_STRINGS) == PL_BY_INDEX;
}

bool pl_is_dense(const pl_dataset *data, pl_push push)
{
    if (!pl_refers_by_rows(data))
        return false;
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        if (data->state[table].unknown)
            return false;
    PL_EACH_REFERRER (column, data, PL_STRINGS)
        if (pl_next_outside(pl_refs(data, column), 0, pl_cell_count(data, column), 0, PL_BROKEN) <
            pl_cell_count(data, column))
            return false;
    return (uint64_t)push.count * data->profiles.sample_types[push.profile].count <=
           data->values.count;
}

/* The bytes after the first. A broken reference counts as unset. This has no branch, so the
 * compiler turns the loops around it into vector instructions. */
PL_INLINE uint32_t further_bytes(pl_ref ref)
{
    return (uint32_t)((int32_t)ref >= TWO_BYTES) + ((int32_t)ref >= THREE_BYTES);
}

PL_INLINE uint32_t ref_bytes(pl_ref ref)
{
    return 2U * ((int32_t)ref > 0) + further_bytes(ref);
}

/* ---- Tables ---- */

static void add_column(const pl_dataset *data, pl_column column, uint8_t *restrict sizes)
{
    uint32_t count = pl_cell_count(data, column);
    const void *cells = pl_cells(data, column);
    if (pl_columns[column].type == PL_CELL_ID)
        for (uint32_t row = 0; row < count; row++)
            sizes[row] += (uint8_t)ref_bytes(row);
    else if (!pl_has(data, column))
        return;
    else if (pl_columns[column].type == PL_CELL_REF)
        for (uint32_t row = 0; row < count; row++)
            sizes[row] += (uint8_t)ref_bytes(((const pl_ref *)cells)[row]);
    else if (pl_columns[column].type == PL_CELL_FLAG)
        for (uint32_t row = 0; row < count; row++)
            sizes[row] += (uint8_t)(2 * ((const uint8_t *)cells)[row]);
    else if (pl_columns[column].type == PL_CELL_NUMBER)
        for (uint32_t row = 0; row < count; row++)
            sizes[row] += (uint8_t)pl_number_bytes(((const uint64_t *)cells)[row]);
}

/* For each row, the bytes of its numbers, flags and references. No table has enough to overflow. */
static const uint8_t *row_sizes(const pl_dataset *data, pl_table table, pl_arena *arena)
{
    uint8_t *sizes = PL_NEW(arena, uint8_t, pl_row_count(data, table));
    PL_EACH_COLUMN (column, table)
        add_column(data, column, sizes);
    return sizes;
}

static uint64_t flat_table_size(const pl_dataset *data, pl_table table, pl_arena *arena)
{
    const uint8_t *sizes = row_sizes(data, table, arena);
    uint32_t count = pl_row_count(data, table);
    uint64_t size = 0;
    for (uint32_t row = 1; row < count; row++)
        size += pl_message_bytes(sizes[row]);
    return size;
}

static uint64_t locations_size(const pl_dataset *data, pl_arena *arena)
{
    const uint8_t *sizes = row_sizes(data, PL_LOCATIONS, arena);
    const uint8_t *line_sizes = row_sizes(data, PL_LINES, arena);
    uint64_t size = 0;
    PL_EACH_ENTRY (row, data->locations) {
        uint64_t own = sizes[row];
        PL_EACH_ITEM (line, data->locations.lines[row])
            own += pl_message_bytes(line_sizes[line]);
        size += pl_message_bytes(own);
    }
    return size;
}

/* ---- Samples ---- */

PL_INLINE uint64_t count_further_bytes(const pl_ref *refs, size_t count)
{
    uint32_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += further_bytes(refs[i]);
    return size;
}

#if PL_HAS_AVX2_PATH
PL_AVX2 static uint64_t count_further_bytes_avx2(const pl_ref *refs, size_t count)
{
    return count_further_bytes(refs, count);
}
#endif

static uint64_t further_bytes_of(const pl_dataset *data, pl_span frames)
{
    if (frames.count == 0)
        return 0;
#if PL_HAS_AVX2_PATH
    if (data->path == PL_PATH_AVX2)
        return count_further_bytes_avx2(data->frames.location + frames.start, frames.count);
#endif
    return count_further_bytes(data->frames.location + frames.start, frames.count);
}

/* How long a sample's ids are seldom changes the bytes that give its lengths. So the ids of
 * adjacent stacks are mostly counted together, which is quicker than each stack alone. */
static uint64_t samples_size(const pl_dataset *data, pl_push push, pl_arena *arena)
{
    const uint8_t *label_sizes = row_sizes(data, PL_ATTRIBUTES, arena);
    uint32_t types = data->profiles.sample_types[push.profile].count;
    uint64_t most_further = further_bytes(data->locations.count - 1);
    pl_span uncounted = {0};
    uint64_t size = 0;
    for (uint32_t i = 0; i < push.count; i++) {
        uint32_t sample = push.samples[i];
        uint64_t rest = 0;
        for (uint32_t type = 0; type < types; type++)
            rest += pl_varint_bytes((uint64_t)pl_sample_value(data, sample, type));
        rest = pl_packed_bytes(rest);
        PL_EACH_ITEM (label, data->samples.labels[sample])
            rest += pl_message_bytes(label_sizes[pl_row_of(data->labels.attribute[label])]);

        pl_span frames = pl_sample_frames(data, sample);
        uint64_t ids = frames.count;
        if (pl_packed_bytes(ids + ids * most_further) + rest >= TWO_BYTES) {
            ids += further_bytes_of(data, frames);
        } else if (frames.start == uncounted.start + uncounted.count) {
            uncounted.count += frames.count;
        } else {
            size += further_bytes_of(data, uncounted);
            uncounted = frames;
        }
        size += pl_message_bytes(pl_packed_bytes(ids) + rest);
    }
    return size + further_bytes_of(data, uncounted);
}

uint64_t pl_dense_size(const pl_dataset *data, pl_push push, pl_arena *arena)
{
    uint64_t size = samples_size(data, push, arena) + locations_size(data, arena) +
                    flat_table_size(data, PL_MAPPINGS, arena) +
                    flat_table_size(data, PL_FUNCTIONS, arena);
    PL_EACH_ENTRY (row, data->strings)
        size += pl_message_bytes(data->strings.text[row].size);
    return size;
}
