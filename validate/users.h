/* Which row leads to a given one, for questions that come by the thousand. */
#ifndef PL_VALIDATE_USERS_H
#define PL_VALIDATE_USERS_H

#include "model/document.h"

/* All zeros, with a dataset and an arena, is ready. It holds until the dataset changes. */
typedef struct pl_users {
    const pl_dataset *data;
    pl_arena *arena;
    bool has_scanned[PL_COLUMN_COUNT];
    const uint32_t *firsts[PL_COLUMN_COUNT];
} pl_users;

/* As pl_first_user(), but the second question about a column indexes it. */
uint32_t pl_user_in(pl_users *users, pl_column column, uint32_t row);

/* The first cell that leads to the row of `place`, or PL_NOWHERE. */
pl_place pl_user_of(pl_users *users, pl_place place);

/* A string index inside a value has no field of its own, so its place is that value. Any other
 * place comes back as it is. */
pl_place pl_written_place(pl_users *users, pl_place place);

#endif
