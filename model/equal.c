/* Tables are classified from the strings upwards. Once a table is, a reference to it is compared
 * by its target's class and a span as an array of classes, so no comparison ever recurses. */
#include "model/equal.h"

#include <stdlib.h>

#include "base/hash.h"

static bool is_compared(const pl_dataset *data, pl_column column)
{
    return pl_has(data, column) && pl_columns[column].type != PL_CELL_ID &&
           column != PL_SAMPLE_VALUES && column != PL_SAMPLE_TIMESTAMPS;
}

static uint32_t class_of(const uint32_t *classes, pl_ref ref)
{
    return pl_is_broken(ref) ? ref : classes[ref];
}

/* The bytes that stand for a cell in comparisons. */
PL_INLINE pl_str cell_bytes(const pl_equality *equality, pl_column column, uint32_t row)
{
    const pl_column_info *info = &pl_columns[column];
    const uint8_t *cell =
        (const uint8_t *)pl_cells(equality->data, column) + (size_t)row * info->width;
    switch (info->type) {
    case PL_CELL_TEXT:
        return *(const pl_str *)cell;
    case PL_CELL_SPAN: {
        pl_span span = *(const pl_span *)cell;
        if (span.count == 0)
            return (pl_str){0};
        const uint32_t *items = equality->classes[info->target] + span.start;
        return (pl_str){(const uint8_t *)items, span.count * sizeof *items};
    }
    case PL_CELL_REF: {
        pl_ref ref = *(const pl_ref *)cell;
        if (pl_is_broken(ref) && (ref & PL_WIDE))
            return (pl_str){(const uint8_t *)&equality->data->wide.items[ref & PL_MAX_ROWS],
                            sizeof(uint64_t)};
        if (!pl_is_broken(ref))
            cell = (const uint8_t *)&equality->classes[info->target][ref];
        return (pl_str){cell, info->width};
    }
    default:
        return (pl_str){cell, info->width};
    }
}

static bool rows_equal(const pl_equality *equality, pl_table table, uint32_t a, uint32_t b)
{
    PL_EACH_COLUMN (column, table)
        if (is_compared(equality->data, column) &&
            !pl_str_equal(cell_bytes(equality, column, a), cell_bytes(equality, column, b)))
            return false;
    return pl_str_equal(pl_unknown_fields(equality->data, table, a),
                        pl_unknown_fields(equality->data, table, b));
}

static void hash_column(const pl_equality *equality, pl_column column, uint64_t *hashes)
{
    const pl_dataset *data = equality->data;
    uint32_t count = pl_cell_count(data, column);
    if (pl_columns[column].type == PL_CELL_NUMBER) {
        const uint64_t *numbers = pl_cells(data, column);
        for (uint32_t row = 0; row < count; row++)
            hashes[row] = pl_hash_number(hashes[row], numbers[row]);
    } else if (pl_columns[column].type == PL_CELL_REF) {
        const uint32_t *classes = equality->classes[pl_columns[column].target];
        const pl_ref *refs = pl_refs(data, column);
        for (uint32_t row = 0; row < count; row++)
            hashes[row] = pl_hash_number(hashes[row], pl_is_broken(refs[row])
                                                          ? ~pl_unpack(&data->wide, refs[row])
                                                          : classes[refs[row]]);
    } else {
        uint64_t seed = pl_hash_seed();
        for (uint32_t row = 0; row < count; row++)
            hashes[row] =
                pl_hash_number(hashes[row], pl_hash_bytes(seed, cell_bytes(equality, column, row)));
    }
}

static const uint64_t *hash_rows(const pl_equality *equality, pl_table table)
{
    const pl_dataset *data = equality->data;
    uint32_t count = pl_row_count(data, table);
    uint64_t seed = pl_hash_seed();
    uint64_t *hashes = pl_alloc(equality->arena, count, sizeof *hashes);
    for (uint32_t row = 0; row < count; row++)
        hashes[row] = data->state[table].unknown
                          ? pl_hash_bytes(seed, pl_unknown_fields(data, table, row))
                          : seed;
    PL_EACH_COLUMN (column, table)
        if (is_compared(data, column))
            hash_column(equality, column, hashes);
    return hashes;
}

/* Classifies the rows of `group` among themselves. */
static void classify_group(pl_equality *equality, pl_table table, pl_span group,
                           const uint64_t *hashes, uint32_t *classes)
{
    if (!equality->firsts.arena)
        equality->firsts = pl_map_new(equality->arena, 0);
    pl_map_reset(&equality->firsts, group.count);
    PL_EACH_ITEM (row, group) {
        uint32_t first;
        uint64_t key = hashes[row];
        do
            first = pl_map_add(&equality->firsts, key++, row + 1) - 1;
        while (first != row && !rows_equal(equality, table, first, row));
        classes[row] = first;
        equality->has_twins[table] |= first != row;
    }
}

static const uint32_t *classify_rows(pl_equality *equality, pl_table table)
{
    const pl_dataset *data = equality->data;
    uint32_t count = pl_row_count(data, table);
    const uint64_t *hashes = hash_rows(equality, table);
    uint32_t *classes = PL_NEW(equality->arena, uint32_t, count);
    if (table == PL_SAMPLES) {
        PL_EACH_ROW (profile, data->profiles)
            classify_group(equality, table, data->profiles.samples[profile], hashes, classes);
    } else {
        uint32_t first = pl_tables[table].is_dictionary;
        classify_group(equality, table, (pl_span){first, count - first}, hashes, classes);
    }
    return classes;
}

/* A frame's class is its location's. Frames are many, so they are copied only if that differs. */
static const uint32_t *classify_frames(const pl_equality *equality)
{
    const pl_frames *frames = &equality->data->frames;
    if (!equality->has_twins[PL_LOCATIONS])
        return frames->location;
    uint32_t *classes = pl_alloc(equality->arena, frames->count, sizeof *classes);
    PL_EACH_ROW (frame, *frames)
        classes[frame] = class_of(equality->classes[PL_LOCATIONS], frames->location[frame]);
    return classes;
}

static int compare_numbers(const void *a, const void *b)
{
    return PL_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* A label's class is its attribute's. Attributes are a set, and are put in order of class. pprof's
 * labels are put in order of key, since the values of one key are a list. */
static const uint32_t *classify_labels(const pl_equality *equality)
{
    const pl_dataset *data = equality->data;
    bool is_set = pl_convention_of(data, PL_ATTRIBUTES) != PL_INLINED;
    uint64_t *order = pl_alloc(equality->arena, data->labels.count, sizeof *order);
    PL_EACH_ROW (label, data->labels) {
        uint32_t attribute = pl_row_of(data->labels.attribute[label]);
        uint64_t rank =
            is_set ? equality->classes[PL_ATTRIBUTES][attribute]
                   : class_of(equality->classes[PL_STRINGS], data->attributes.key[attribute]);
        order[label] = rank << 32 | label;
    }
    PL_EACH_REFERRER (column, data, PL_LABELS) {
        for (uint32_t row = 0; row < pl_cell_count(data, column); row++) {
            pl_span labels = pl_spans(data, column)[row];
            if (labels.count > 1)
                qsort(order + labels.start, labels.count, sizeof *order, compare_numbers);
        }
    }

    uint32_t *classes = pl_alloc(equality->arena, data->labels.count, sizeof *classes);
    PL_EACH_ROW (label, data->labels)
        classes[label] = class_of(equality->classes[PL_ATTRIBUTES],
                                  data->labels.attribute[(uint32_t)order[label]]);
    return classes;
}

/* `table` and all that its comparisons lead to. */
static pl_table_set tables_compared_for(const pl_dataset *data, pl_table table)
{
    pl_table_set tables = PL_TABLE_BIT(table);
    for (pl_column column = pl_tables[table].first; column < PL_COLUMN_COUNT; column++)
        if (is_compared(data, column) && (tables & PL_TABLE_BIT(pl_columns[column].table)))
            tables |= PL_TABLE_BIT(pl_columns[column].target);
    return tables;
}

const uint32_t *pl_first_equal(pl_equality *equality, pl_table table)
{
    pl_table_set needed = tables_compared_for(equality->data, table);
    for (pl_table next = PL_TABLE_COUNT; next-- > table;) {
        if (equality->classes[next] || !(needed & PL_TABLE_BIT(next)))
            continue;
        if (next == PL_FRAMES)
            equality->classes[next] = classify_frames(equality);
        else if (next == PL_LABELS)
            equality->classes[next] = classify_labels(equality);
        else
            equality->classes[next] = classify_rows(equality, next);
    }
    return equality->classes[table];
}
