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
    PL_EACH_REFERRER (column, table) {
        pl_ref *refs = pl_refs(data, column);
        uint32_t count = pl_cell_count(data, column);
        uint32_t row = pl_next_outside(refs, 0, count, 1, end);
        data->state[table].refs_were_sound &= row == count;
        while ((row = pl_next_outside(refs, row, count, 0, end)) < count)
            refs[row++] |= PL_BROKEN;
    }
}

static void link_by_id(pl_dataset *data, pl_table table, pl_arena *scratch)
{
    pl_map rows = pl_rows_by_id(data, table, scratch);
    PL_EACH_REFERRER (column, table) {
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

void pl_link(pl_dataset *data, pl_arena *scratch)
{
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        pl_table_state *state = &data->state[table];
        state->ids_are_rows = state->convention == PL_BY_ID && ids_are_rows(data, table);
        if (state->convention == PL_BY_INDEX || state->ids_are_rows)
            link_by_row(data, table);
        else if (state->convention == PL_BY_ID)
            link_by_id(data, table, scratch);
    }
}

uint64_t pl_written(const pl_dataset *data, pl_table table, pl_ref ref)
{
    if (pl_is_broken(ref))
        return pl_unpack(&data->wide, ref);
    return data->state[table].convention == PL_BY_ID ? pl_ids(data, table)[ref] : ref;
}
