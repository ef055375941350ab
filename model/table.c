#include "model/table.h"

static void set_cells(pl_dataset *data, pl_column column, const void *cells)
{
    memcpy((char *)data + pl_columns[column].offset, &cells, sizeof cells);
}

static const void *zeros(pl_dataset *data, size_t count, size_t width)
{
    if (!data->zeros.data || count > data->zeros.size / width)
        data->zeros = (pl_str){pl_alloc_zeroed(data->arena, count, width), count * width};
    return data->zeros.data;
}

void pl_init_dataset(pl_dataset *data, const pl_dialect *dialect, pl_arena *arena)
{
    *data = (pl_dataset){.arena = arena, .dialect = dialect};
    const void *nothing = zeros(data, 1, sizeof(pl_str));
    for (pl_column column = PL_NO_COLUMN + 1; column < PL_COLUMN_COUNT; column++)
        set_cells(data, column, nothing);
}

bool pl_can_shed_rows(const pl_dataset *data, pl_table table)
{
    for (pl_table other = 0; table == PL_STRINGS && other < PL_TABLE_COUNT; other++)
        if (data->state[other].unknown)
            return false;
    return pl_convention_of(data, table) > PL_INLINED;
}

uint32_t pl_first_user(const pl_dataset *data, pl_column column, uint32_t row)
{
    for (uint32_t user = 0; user < pl_cell_count(data, column); user++) {
        pl_span reach = pl_columns[column].type == PL_CELL_SPAN
                            ? pl_spans(data, column)[user]
                            : (pl_span){pl_refs(data, column)[user], 1};
        if (row - reach.start < reach.count)
            return user;
    }
    return PL_NO_ROW;
}

static void *enlarge(pl_arena *arena, const void *cells, size_t count, size_t capacity,
                     size_t width, bool zeroed)
{
    uint8_t *larger = pl_alloc_copy(arena, cells, count, capacity, width);
    if (zeroed)
        memset(larger + count * width, 0, (capacity - count) * width);
    return larger;
}

void pl_reserve_rows(pl_dataset *data, pl_table table, size_t extra)
{
    pl_table_state *state = &data->state[table];
    size_t count = pl_row_count(data, table);
    if (extra <= state->capacity - count)
        return;
    if (extra > PL_MAX_ROWS - count)
        pl_pool_fail(data->arena->pool, PL_OVER_BUDGET);

    size_t capacity = PL_MIN(PL_MAX(count + extra, 2 * count), PL_MAX_ROWS);
    pl_column first = pl_tables[table].first;
    bool zeroed = first != pl_tables[table].last || pl_columns[first].type == PL_CELL_FLAG;
    PL_EACH_COLUMN (column, table) {
        size_t width = pl_columns[column].width;
        set_cells(data, column,
                  pl_has(data, column)
                      ? enlarge(data->arena, pl_cells(data, column), count, capacity, width, zeroed)
                      : zeros(data, capacity, width));
    }
    if (state->origin)
        state->origin =
            enlarge(data->arena, state->origin, count, capacity, sizeof(uint32_t), false);
    if (state->unknown)
        state->unknown =
            enlarge(data->arena, state->unknown, count, capacity, sizeof(pl_str), true);
    state->capacity = (uint32_t)capacity;
}

static uint32_t *tracked_origins(pl_dataset *data, pl_table table)
{
    pl_table_state *state = &data->state[table];
    if (!state->origin) {
        uint32_t count = pl_row_count(data, table);
        uint32_t *origin = pl_alloc(data->arena, state->capacity, sizeof *origin);
        for (uint32_t row = 0; row < count; row++)
            origin[row] = row;
        state->origin = origin;
    }
    return state->origin;
}

static bool is_blank_cell(const pl_dataset *data, pl_column column, uint32_t row)
{
    const void *cells = pl_cells(data, column);
    switch (pl_columns[column].type) {
    case PL_CELL_FLAG:
        return !((const bool *)cells)[row];
    case PL_CELL_TEXT: {
        pl_str text = ((const pl_str *)cells)[row];
        return text.size == 0 || (pl_columns[column].table == PL_LINKS && pl_str_is_zeros(text));
    }
    case PL_CELL_REF:
        return ((const pl_ref *)cells)[row] == PL_UNSET;
    case PL_CELL_SPAN:
        return ((const pl_span *)cells)[row].count == 0;
    default:
        return ((const uint64_t *)cells)[row] == 0;
    }
}

bool pl_is_blank_row(const pl_dataset *data, pl_table table, uint32_t row)
{
    PL_EACH_COLUMN (column, table)
        if (!is_blank_cell(data, column, row))
            return false;
    return true;
}

void pl_clear_row(pl_dataset *data, pl_table table, uint32_t row)
{
    PL_EACH_COLUMN (column, table) {
        size_t width = pl_columns[column].width;
        memset((uint8_t *)pl_cells(data, column) + row * width, 0, width);
    }
    if (data->state[table].unknown)
        data->state[table].unknown[row] = (pl_str){0};
}

uint32_t pl_append_row(pl_dataset *data, pl_table table)
{
    pl_reserve_rows(data, table, 1);
    uint32_t *origin = tracked_origins(data, table);
    uint32_t row = (*pl_row_counter(data, table))++;
    pl_clear_row(data, table, row);
    origin[row] = PL_NO_ROW;
    return row;
}

static void move_cells(void *cells, size_t width, size_t to, size_t from, size_t count)
{
    memmove((uint8_t *)cells + to * width, (uint8_t *)cells + from * width, count * width);
}

void pl_move_rows(pl_dataset *data, pl_table table, uint32_t to, uint32_t from, uint32_t count)
{
    if (to == from || count == 0)
        return;
    PL_EACH_COLUMN (column, table)
        if (pl_has(data, column))
            move_cells(pl_cells(data, column), pl_columns[column].width, to, from, count);
    move_cells(tracked_origins(data, table), sizeof(uint32_t), to, from, count);
    if (data->state[table].unknown)
        move_cells(data->state[table].unknown, sizeof(pl_str), to, from, count);
}

void pl_set_unknown_fields(pl_dataset *data, pl_table table, uint32_t row, pl_str bytes)
{
    pl_table_state *state = &data->state[table];
    if (!state->unknown)
        state->unknown = PL_NEW(data->arena, pl_str, state->capacity);
    state->unknown[row] = bytes;
}
