/* Tables are classified from the strings upwards. Once a table is, a reference to it is compared
 * by its target's class and a span as an array of classes, so no comparison ever recurses. */
#include "model/equal.h"

#include "base/hash.h"
#include "base/sort.h"

enum {
    SLOTS_PER_ROW = 3,
};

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

/* Half the work of pl_hash_number(). Only the high bits of a last product are well mixed. */
static uint64_t mix(uint64_t hash, uint64_t number)
{
    return ((hash << 32 | hash >> 32) ^ number) * UINT64_C(0x9e3779b97f4a7c15);
}

static void hash_refs(const pl_equality *equality, pl_column column, uint64_t *hashes)
{
    const pl_dataset *data = equality->data;
    const uint32_t *classes = equality->classes[pl_columns[column].target];
    const pl_ref *refs = pl_refs(data, column);
    for (uint32_t row = 0, count = pl_cell_count(data, column); row < count; row++)
        hashes[row] = mix(hashes[row], PL_UNLIKELY(pl_is_broken(refs[row]))
                                           ? ~pl_unpack(&data->wide, refs[row])
                                           : classes[refs[row]]);
}

static void hash_spans(const pl_equality *equality, pl_column column, uint64_t *hashes)
{
    const pl_dataset *data = equality->data;
    pl_table target = pl_columns[column].target;
    if (pl_row_count(data, target) == 0)
        return;
    const uint32_t *classes = equality->classes[target];
    const pl_span *spans = pl_spans(data, column);
    uint64_t seed = pl_hash_seed();
    for (uint32_t row = 0, count = pl_cell_count(data, column); row < count; row++)
        hashes[row] =
            mix(hashes[row], spans[row].count == 1
                                 ? classes[spans[row].start]
                                 : pl_hash_bytes(seed, cell_bytes(equality, column, row)));
}

static void hash_column(const pl_equality *equality, pl_column column, uint64_t *hashes)
{
    const void *cells = pl_cells(equality->data, column);
    uint32_t count = pl_cell_count(equality->data, column);
    uint64_t seed = pl_hash_seed();
    switch (pl_columns[column].type) {
    case PL_CELL_REF:
        hash_refs(equality, column, hashes);
        break;
    case PL_CELL_SPAN:
        hash_spans(equality, column, hashes);
        break;
    case PL_CELL_TEXT:
        for (uint32_t row = 0; row < count; row++)
            hashes[row] = mix(hashes[row], pl_hash_bytes(seed, ((const pl_str *)cells)[row]));
        break;
    case PL_CELL_FLAG:
        for (uint32_t row = 0; row < count; row++)
            hashes[row] = mix(hashes[row], ((const bool *)cells)[row]);
        break;
    default: /* a number can have any bits, and a product carries none downwards */
        for (uint32_t row = 0; row < count; row++)
            hashes[row] = pl_hash_number(hashes[row], ((const uint64_t *)cells)[row]);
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

/* Empties the slots, of which there are so many that few rows meet another. Returns their number's
 * logarithm. */
static unsigned reset_slots(pl_equality *equality, uint32_t rows)
{
    unsigned bits = 2;
    while (((size_t)1 << bits) / SLOTS_PER_ROW < rows)
        bits++;
    size_t count = (size_t)1 << bits;
    if (count > equality->slot_count) {
        equality->slots = pl_alloc(equality->arena, count, sizeof *equality->slots);
        equality->slot_count = count;
    }
    memset(equality->slots, 0, count * sizeof *equality->slots);
    return bits;
}

/* Classifies the rows of `group` among themselves. */
static void classify_group(pl_equality *equality, pl_table table, pl_span group,
                           const uint64_t *hashes, uint32_t *classes)
{
    unsigned bits = reset_slots(equality, group.count);
    size_t mask = ((size_t)1 << bits) - 1;
    uint32_t *slots = equality->slots;
    PL_EACH_ITEM (row, group) {
        size_t at = (size_t)(mix(hashes[row], 0) >> (64 - bits));
        while (slots[at] && (hashes[slots[at] - 1] != hashes[row] ||
                             !rows_equal(equality, table, slots[at] - 1, row)))
            at = (at + 1) & mask;
        if (slots[at]) {
            equality->has_twins[table] = true;
            classes[row] = slots[at] - 1;
        } else {
            slots[at] = row + 1;
            classes[row] = row;
        }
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
            pl_sort_64(order + labels.start, labels.count);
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
