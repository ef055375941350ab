#include "transform/merge.h"

/* Those that a dataset has once, however many went into it. */
static pl_table_set shared_tables(const pl_dataset *data)
{
    if (data->roots.count > 0)
        return PL_TABLE_BIT(PL_ROOTS) | PL_TABLE_BIT(PL_DICTIONARIES) | PL_TABLE_BIT(PL_KEY_UNITS);
    return PL_TABLE_BIT(PL_PROFILES) | PL_TABLE_BIT(PL_SAMPLE_TYPES) |
           PL_TABLE_BIT(PL_PERIOD_TYPES);
}

/* What to add to the number of a row of each table. Rows 0 of dictionary tables stay 0. */
typedef struct shifts {
    uint32_t of[PL_TABLE_COUNT];
} shifts;

static pl_ref shift_ref(const shifts *by, pl_table target, pl_ref ref)
{
    return pl_row_of(ref) == PL_UNSET ? PL_UNSET : ref + by->of[target];
}

static void append_column(pl_dataset *to, const pl_dataset *from, pl_column column, pl_span rows,
                          const shifts *by)
{
    const pl_column_info *info = &pl_columns[column];
    uint32_t first = rows.start + by->of[info->table];
    memcpy((uint8_t *)pl_cells(to, column) + (size_t)first * info->width,
           (const uint8_t *)pl_cells(from, column) + (size_t)rows.start * info->width,
           (size_t)rows.count * info->width);
    for (uint32_t row = first; row < first + rows.count; row++) {
        if (info->type == PL_CELL_REF)
            pl_refs(to, column)[row] = shift_ref(by, info->target, pl_refs(to, column)[row]);
        else if (info->type == PL_CELL_SPAN)
            pl_spans(to, column)[row].start += by->of[info->target];
    }
}

/* Fields that lay apart were gathered in the memory of their dataset, which may go first. */
static void adopt_unknown_fields(pl_dataset *to, pl_table table, uint32_t row, pl_str fields)
{
    fields = pl_copy_str(to->arena, fields);
    pl_set_unknown_fields(to, table, row, fields);
}

static void append_table(pl_dataset *to, const pl_dataset *from, pl_table table, const shifts *by)
{
    uint32_t first = pl_tables[table].is_dictionary;
    pl_span rows = {first, pl_row_count(from, table) - first};
    if (rows.count == 0)
        return;
    pl_reserve_rows(to, table, rows.count);
    *pl_row_counter(to, table) += rows.count;
    to->state[table].renumber = true;
    to->state[table].refs_were_sound = false;
    PL_EACH_COLUMN (column, table)
        if (pl_has(to, column))
            append_column(to, from, column, rows, by);
    PL_EACH_ITEM (row, rows)
        if (pl_unknown_fields(from, table, row).size > 0)
            adopt_unknown_fields(to, table, row + by->of[table],
                                 pl_unknown_fields(from, table, row));
}

/* The first row of a shared table keeps its unknown fields, or takes the other's if it has none. */
static void merge_unknown_fields(pl_dataset *to, const pl_dataset *from, pl_table table)
{
    for (uint32_t row = 0; row < PL_MIN(pl_row_count(to, table), pl_row_count(from, table));
         row++) {
        pl_str theirs = pl_unknown_fields(from, table, row);
        if (theirs.size > 0 && pl_unknown_fields(to, table, row).size == 0)
            adopt_unknown_fields(to, table, row, theirs);
    }
}

static void fuse_profiles(pl_dataset *to, const pl_dataset *from, const shifts *by)
{
    pl_profiles *own = &to->profiles;
    const pl_profiles *other = &from->profiles;
    own->samples[0] = (pl_span){0, to->samples.count};
    own->comments[0] = (pl_span){0, to->comments.count};
    if (own->time[0] == 0 || (other->time[0] != 0 && other->time[0] < own->time[0]))
        own->time[0] = other->time[0];
    if (other->duration[0] > 0)
        own->duration[0] =
            PL_MIN(own->duration[0], INT64_MAX - other->duration[0]) + other->duration[0];
    own->period[0] = PL_MAX(own->period[0], other->period[0]);
    if (own->default_type[0] == PL_UNSET)
        own->default_type[0] = shift_ref(by, PL_STRINGS, other->default_type[0]);
    if (own->doc_url[0] == PL_UNSET)
        own->doc_url[0] = shift_ref(by, PL_STRINGS, other->doc_url[0]);
}

void pl_merge_dataset(pl_dataset *to, const pl_dataset *from)
{
    shifts by;
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        by.of[table] = pl_row_count(to, table) - pl_tables[table].is_dictionary;
    pl_table_set shared = shared_tables(to);
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        if (shared & PL_TABLE_BIT(table))
            merge_unknown_fields(to, from, table);
        else
            append_table(to, from, table, &by);
    }

    to->has_slices |= from->has_slices;
    if (to->roots.count == 0) {
        fuse_profiles(to, from, &by);
        return;
    }
    to->roots.resource_groups[0] = (pl_span){0, to->resource_groups.count};
    if (to->dictionaries.count < from->dictionaries.count)
        to->roots.dictionary[0] = (pl_span){pl_append_row(to, PL_DICTIONARIES), 1};
}
