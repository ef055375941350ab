#include "repair/compact.h"

#include "model/reach.h"

static bool is_owned(const pl_dataset *data, pl_table table)
{
    pl_convention convention = pl_convention_of(data, table);
    return convention <= PL_INLINED && pl_next_referrer(data, PL_NO_COLUMN, table);
}

static bool *find_survivors(const pl_dataset *data, pl_table table, const pl_edit_log *log,
                            pl_arena *scratch)
{
    uint32_t count = pl_row_count(data, table);
    bool *stays = pl_alloc(scratch, count, sizeof *stays);
    memset(stays, !is_owned(data, table), count);
    if (is_owned(data, table)) {
        PL_EACH_REFERRER (column, data, table)
            pl_mark_targets(data, column, NULL, stays);
        if (pl_tables[table].is_dictionary)
            stays[0] = true;
    }
    for (size_t i = 0; i < log->removals.count; i++)
        if (log->removals.items[i].table == table)
            stays[log->removals.items[i].row] = false;
    return stays;
}

/* Moves the survivors together. Returns, for each old row and the end, how many precede it. */
static uint32_t *close_gaps(pl_dataset *data, pl_table table, const bool *stays, pl_arena *scratch)
{
    uint32_t count = pl_row_count(data, table);
    uint32_t *ranks = pl_alloc(scratch, (size_t)count + 1, sizeof *ranks);
    uint32_t kept = 0;
    for (uint32_t row = 0; row < count;) {
        const bool *gap = memchr(stays + row, false, count - row);
        uint32_t run_end = gap ? (uint32_t)(gap - stays) : count;
        pl_move_rows(data, table, kept, row, run_end - row);
        for (; row < run_end; row++)
            ranks[row] = kept++;
        for (; row < count && !stays[row]; row++)
            ranks[row] = kept;
    }
    ranks[count] = kept;
    *pl_row_counter(data, table) = kept;
    return ranks;
}

static void update_referrers(pl_dataset *data, pl_table table, const uint32_t *new_rows)
{
    PL_EACH_REFERRER (column, data, table) {
        uint32_t count = pl_cell_count(data, column);
        if (pl_columns[column].type == PL_CELL_REF) {
            pl_ref *refs = pl_refs(data, column);
            for (uint32_t row = 0; row < count; row++)
                refs[row] = pl_is_broken(refs[row]) ? refs[row] : new_rows[refs[row]];
            continue;
        }
        pl_span *spans = pl_spans(data, column);
        for (uint32_t row = 0; row < count; row++) {
            uint32_t start = new_rows[spans[row].start];
            spans[row] = (pl_span){start, new_rows[spans[row].start + spans[row].count] - start};
        }
    }
}

/* Returns whether any row went. */
static bool compact_table(pl_dataset *data, pl_table table, const pl_edit_log *log,
                          pl_arena *scratch)
{
    const bool *stays = find_survivors(data, table, log, scratch);
    if (!memchr(stays, false, pl_row_count(data, table)))
        return false;

    uint32_t *new_rows = close_gaps(data, table, stays, scratch);
    for (size_t i = 0; pl_tables[table].is_dictionary && i < log->removals.count; i++) {
        pl_removal removal = log->removals.items[i];
        assert(removal.table != table || stays[removal.heir]);
        if (removal.table == table)
            new_rows[removal.row] = new_rows[removal.heir];
    }
    update_referrers(data, table, new_rows);
    data->state[table].renumber = true;
    return true;
}

void pl_compact(pl_dataset *data, const pl_edit_log *log, pl_arena *scratch)
{
    pl_table_set affected = log->orphaned;
    for (size_t i = 0; i < log->removals.count; i++)
        affected |= PL_TABLE_BIT(log->removals.items[i].table);

    /* Users come before what they use, so a table's orphans are known when its turn comes. */
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        if (!(affected & PL_TABLE_BIT(table)) || !compact_table(data, table, log, scratch))
            continue;
        PL_EACH_COLUMN (column, table) {
            pl_table target = pl_columns[column].target;
            if (pl_has(data, column) && target != PL_NO_TABLE && target != PL_FRAMES &&
                is_owned(data, target))
                affected |= PL_TABLE_BIT(target);
        }
    }
}
