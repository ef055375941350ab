#include "model/reach.h"

static void mark_rows(const pl_ref *refs, uint32_t count, const bool *users, bool *targets,
                      pl_code_path path)
{
    if (!users && !pl_is_broken(pl_range_of_refs(refs, count, path).greatest)) {
        for (uint32_t row = 0; row < count; row++)
            targets[refs[row]] = true;
        return;
    }
    for (uint32_t row = 0; row < count; row++)
        if (!users || users[row])
            targets[pl_row_of(refs[row])] = true;
}

/* Spans mostly follow each other, and are then marked as one. */
static void mark_spans(const pl_span *spans, uint32_t count, const bool *users, bool *targets)
{
    pl_span run = {0};
    for (uint32_t row = 0; row < count; row++) {
        if ((users && !users[row]) || spans[row].count == 0)
            continue;
        if (spans[row].start != run.start + run.count) {
            memset(targets + run.start, true, run.count);
            run = (pl_span){spans[row].start, 0};
        }
        run.count += spans[row].count;
    }
    memset(targets + run.start, true, run.count);
}

void pl_mark_targets(const pl_dataset *data, pl_column column, const bool *users, bool *targets)
{
    uint32_t count = pl_cell_count(data, column);
    if (users && !memchr(users, false, count))
        users = NULL;
    if (pl_columns[column].type == PL_CELL_REF)
        mark_rows(pl_refs(data, column), count, users, targets, data->path);
    else
        mark_spans(pl_spans(data, column), count, users, targets);
}

pl_marks pl_used_rows(const pl_dataset *data, pl_arena *arena)
{
    pl_marks used = {0};
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        bool *rows = PL_NEW(arena, bool, pl_row_count(data, table));
        if (!pl_next_referrer(data, PL_NO_COLUMN, table))
            memset(rows, true, pl_row_count(data, table));
        PL_EACH_REFERRER (column, data, table)
            if (column != PL_PROFILE_FRAMES)
                pl_mark_targets(data, column, used.rows[pl_columns[column].table], rows);
        if (pl_tables[table].is_dictionary)
            rows[0] = true;
        if (table == PL_MAPPINGS && data->mappings.count > 1 &&
            pl_convention_of(data, table) != PL_BY_INDEX)
            rows[1] = true;
        used.rows[table] = rows;
    }
    return used;
}

static bool leads_to_mark(const pl_dataset *data, pl_column column, uint32_t row,
                          const bool *targets)
{
    if (pl_columns[column].type == PL_CELL_REF)
        return targets[pl_row_of(pl_refs(data, column)[row])];
    pl_span span = pl_spans(data, column)[row];
    return memchr(targets + span.start, true, span.count) != NULL;
}

void pl_mark_users(const pl_dataset *data, pl_marks *marks, pl_arena *arena)
{
    for (pl_column column = PL_COLUMN_COUNT - 1; column > PL_NO_COLUMN; column--) {
        const pl_column_info *info = &pl_columns[column];
        if (info->target == PL_NO_TABLE || !pl_has(data, column) || !marks->rows[info->target])
            continue;
        uint32_t count = pl_cell_count(data, column);
        if (!marks->rows[info->table])
            marks->rows[info->table] = PL_NEW(arena, bool, count);
        for (uint32_t row = 0; row < count; row++)
            if (leads_to_mark(data, column, row, marks->rows[info->target]))
                marks->rows[info->table][row] = true;
    }
}
