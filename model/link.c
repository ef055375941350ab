#include "model/link.h"

static bool ids_are_rows(const pl_dataset *data, pl_table table)
{
    const uint64_t *ids = pl_ids(data, table);
    uint32_t count = pl_row_count(data, table);
    uint64_t difference = 0;
    for (uint32_t row = 0; row < count; row++)
        difference |= ids[row] ^ row;
    return difference == 0;
}

pl_map pl_rows_by_id(const pl_dataset *data, pl_table table, pl_arena *arena)
{
    const uint64_t *ids = pl_ids(data, table);
    pl_map rows = pl_map_new(arena, pl_row_count(data, table));
    for (uint32_t row = pl_row_count(data, table) - 1; row > 0; row--)
        if (ids[row] != 0)
            pl_map_add(&rows, ids[row], row);
    return rows;
}

/* The numbers are rows already, so only those past the table need touching. */
static void link_by_row(pl_dataset *data, pl_table table)
{
    uint32_t end = pl_row_count(data, table);
    data->state[table].refs_were_sound = true;
    PL_EACH_REFERRER (column, data, table) {
        pl_ref *refs = pl_refs(data, column);
        uint32_t count = pl_cell_count(data, column);
        pl_ref_range range = pl_range_of_refs(refs, count, data->path);
        data->state[table].refs_were_sound &=
            count == 0 || (range.least > 0 && range.greatest < end);
        for (uint32_t row = 0; range.greatest >= end && row < count; row++)
            refs[row] |= refs[row] >= end ? PL_BROKEN : 0;
    }
}

static void link_by_id(pl_dataset *data, pl_table table, pl_arena *scratch)
{
    pl_map rows = pl_rows_by_id(data, table, scratch);
    PL_EACH_REFERRER (column, data, table) {
        pl_ref *refs = pl_refs(data, column);
        uint32_t count = pl_cell_count(data, column);
        for (uint32_t row = 0; row < count; row++) {
            if (refs[row] == PL_UNSET)
                continue;
            pl_ref target = pl_map_get(&rows, pl_unpack(&data->wide, refs[row]));
            refs[row] = target ? target : refs[row] | PL_BROKEN;
        }
    }
}

/* Makes positions, which count from 0, into rows. A mapping or link that may be left out is a row
 * already, since only the decoder can tell 0 from nothing. */
static void count_from_one(pl_dataset *data, pl_table table)
{
    bool is_optional = table == PL_MAPPINGS || table == PL_LINKS;
    if (is_optional && !pl_follows(data, PL_NO_PRESENCE))
        return;
    PL_EACH_REFERRER (column, data, table) {
        pl_ref *refs = pl_refs(data, column);
        uint32_t first = pl_tables[pl_columns[column].table].is_dictionary;
        uint32_t count = pl_cell_count(data, column);
        bool keeps_zero = is_optional && pl_row_count(data, table) == 1;
        for (uint32_t row = first; row < count; row++)
            refs[row] += !keeps_zero || refs[row] != 0;
        PL_EACH_OUTSIDE (row, refs, count, 0, PL_WIDE)
            refs[row] =
                pl_pack_wide(data->arena, &data->wide, pl_unpack(&data->wide, refs[row] - 1) + 1);
    }
}

void pl_link(pl_dataset *data, pl_arena *scratch)
{
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        pl_convention convention = pl_convention_of(data, table);
        if (convention <= PL_INLINED)
            continue;
        data->state[table].ids_are_rows = convention == PL_BY_ID && ids_are_rows(data, table);
        if (convention == PL_BY_POSITION)
            count_from_one(data, table);
        if (convention == PL_BY_ID && !data->state[table].ids_are_rows)
            link_by_id(data, table, scratch);
        else
            link_by_row(data, table);
    }
}

uint64_t pl_written(const pl_dataset *data, pl_table table, pl_ref ref)
{
    pl_convention convention = pl_convention_of(data, table);
    if (convention == PL_BY_ID && !pl_is_broken(ref))
        return pl_ids(data, table)[ref];
    return (pl_is_broken(ref) ? pl_unpack(&data->wide, ref) : ref) - (convention == PL_BY_POSITION);
}
