#include "validate/users.h"

enum {
    FEW_CELLS = 16, /* not worth an index as long as the table that they lead to */
};

static const uint32_t *index_column(const pl_dataset *data, pl_column column, pl_arena *arena)
{
    uint32_t count = pl_row_count(data, pl_columns[column].target);
    uint32_t *firsts = pl_alloc(arena, count, sizeof *firsts);
    for (uint32_t row = 0; row < count; row++)
        firsts[row] = PL_NO_ROW;
    for (uint32_t user = pl_cell_count(data, column); user-- > 0;) {
        pl_span reach = pl_columns[column].type == PL_CELL_SPAN
                            ? pl_spans(data, column)[user]
                            : (pl_span){pl_refs(data, column)[user], 1};
        PL_EACH_ITEM (row, reach)
            if (row < count)
                firsts[row] = user;
    }
    return firsts;
}

uint32_t pl_user_in(pl_users *users, pl_column column, uint32_t row)
{
    if (row >= pl_row_count(users->data, pl_columns[column].target))
        return PL_NO_ROW;
    if (!users->has_scanned[column] || pl_cell_count(users->data, column) <= FEW_CELLS) {
        users->has_scanned[column] = true;
        return pl_first_user(users->data, column, row);
    }
    if (!users->firsts[column])
        users->firsts[column] = index_column(users->data, column, users->arena);
    return users->firsts[column][row];
}

pl_place pl_user_of(pl_users *users, pl_place place)
{
    PL_EACH_REFERRER (column, users->data, place.table) {
        uint32_t user =
            column == PL_PROFILE_FRAMES ? PL_NO_ROW : pl_user_in(users, column, place.row);
        if (user != PL_NO_ROW)
            return pl_at(column, user);
    }
    return PL_NOWHERE;
}

pl_place pl_written_place(pl_users *users, pl_place place)
{
    if (place.table != PL_EMBEDDED)
        return place;
    pl_place user = pl_user_of(users, place);
    if (user.table == PL_NO_TABLE)
        return pl_at_row(PL_ROOTS, 0);
    return pl_at(user.table == PL_PAIRS ? PL_PAIR_VALUE : PL_ATTRIBUTE_VALUE, user.row);
}
