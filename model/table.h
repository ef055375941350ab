/* Operations on any table or column. */
#ifndef PL_MODEL_TABLE_H
#define PL_MODEL_TABLE_H

#include "model/schema.h"

/* Loops over a table's columns, and over the columns of references or spans that lead to it in a
 * dataset. */
#define PL_EACH_COLUMN(column, table) \
    for (pl_column column = pl_tables[table].first; (column) <= pl_tables[table].last; (column)++)
#define PL_EACH_REFERRER(column, data, table)                                      \
    for (pl_column column = pl_next_referrer(data, PL_NO_COLUMN, table); (column); \
         (column) = pl_next_referrer(data, column, table))

static inline pl_column pl_next_referrer(const pl_dataset *data, pl_column after, pl_table table)
{
    return (pl_column)(after ? data->dialect->next_referrer[after]
                             : data->dialect->first_referrer[table]);
}

/* Starts a dataset with no rows at all, not even the rows 0 of its dictionary tables. */
void pl_init_dataset(pl_dataset *data, const pl_dialect *dialect, pl_arena *arena);

static inline uint32_t pl_row_count(const pl_dataset *data, pl_table table)
{
    return *(const uint32_t *)((const char *)data + pl_tables[table].count_offset);
}

static inline uint32_t *pl_row_counter(pl_dataset *data, pl_table table)
{
    return (uint32_t *)((char *)data + pl_tables[table].count_offset);
}

static inline uint32_t pl_cell_count(const pl_dataset *data, pl_column column)
{
    return pl_row_count(data, pl_columns[column].table);
}

/* A column's array, to be read as the type that pl_columns gives. */
static inline void *pl_cells(const pl_dataset *data, pl_column column)
{
    void *cells;
    memcpy(&cells, (const char *)data + pl_columns[column].offset, sizeof cells);
    return cells;
}

static inline pl_ref *pl_refs(const pl_dataset *data, pl_column column)
{
    assert(pl_columns[column].type == PL_CELL_REF);
    return pl_cells(data, column);
}

static inline pl_span *pl_spans(const pl_dataset *data, pl_column column)
{
    assert(pl_columns[column].type == PL_CELL_SPAN);
    return pl_cells(data, column);
}

static inline uint64_t *pl_ids(const pl_dataset *data, pl_table table)
{
    assert(pl_tables[table].id != PL_NO_COLUMN);
    return pl_cells(data, pl_tables[table].id);
}

static inline pl_str pl_unknown_fields(const pl_dataset *data, pl_table table, uint32_t row)
{
    return data->state[table].unknown ? data->state[table].unknown[row] : (pl_str){0};
}

/* Whether a table holds entries of the file's own that may be removed as waste. Strings may not
 * while any field is unknown, since it could be an index to one. */
bool pl_can_shed_rows(const pl_dataset *data, pl_table table);

#define PL_NO_ROW UINT32_MAX

/* The row that `row` was when read, or PL_NO_ROW if a fix made it. */
static inline uint32_t pl_origin(const pl_dataset *data, pl_table table, uint32_t row)
{
    return data->state[table].origin ? data->state[table].origin[row] : row;
}

/* The first row of `column` that leads to `row` of its target, or PL_NO_ROW. It scans. */
uint32_t pl_first_user(const pl_dataset *data, pl_column column, uint32_t row);

/* Makes room for `extra` more rows, which may move the columns. The new room is zeroed, so that a
 * reader can count a row and fill in only the cells that the file has, except in tables of one
 * plain value a row: those are the large ones, and memory that is never touched costs nothing. */
void pl_reserve_rows(pl_dataset *data, pl_table table, size_t extra);

/* The same, and counts them in. The caller fills them. */
static inline pl_span pl_extend_table(pl_dataset *data, pl_table table, size_t extra)
{
    pl_reserve_rows(data, table, extra);
    pl_span rows = {pl_row_count(data, table), (uint32_t)extra};
    *pl_row_counter(data, table) += rows.count;
    return rows;
}

/* Whether every cell of the row is zero or empty. A link's ids may also be all zero bytes. */
bool pl_is_blank_row(const pl_dataset *data, pl_table table, uint32_t row);

void pl_clear_row(pl_dataset *data, pl_table table, uint32_t row);

/* Adds a blank row with no origin. It may move the columns. */
uint32_t pl_append_row(pl_dataset *data, pl_table table);

/* Copies `count` rows within a table, origins and unknown fields included. They may overlap. */
void pl_move_rows(pl_dataset *data, pl_table table, uint32_t to, uint32_t from, uint32_t count);

void pl_set_unknown_fields(pl_dataset *data, pl_table table, uint32_t row, pl_str bytes);

#endif
