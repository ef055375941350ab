/* Which rows lead to which. Marks are arrays of one flag a row. */
#ifndef PL_MODEL_REACH_H
#define PL_MODEL_REACH_H

#include "model/table.h"

/* A table whose array is NULL has no row marked. */
typedef struct pl_marks {
    bool *rows[PL_TABLE_COUNT];
} pl_marks;

/* Marks in `targets` the rows that `column` leads to from the rows marked in `users`, or from all
 * rows if that is NULL. */
void pl_mark_targets(const pl_dataset *data, pl_column column, const bool *users, bool *targets);

/* The rows that some profile leads to. Row 0 of each dictionary table counts as used, and so does
 * the first mapping in dialects where it names the main binary. */
pl_marks pl_used_rows(const pl_dataset *data, pl_arena *arena);

/* Extends `marks` to every row that leads to a marked one. */
void pl_mark_users(const pl_dataset *data, pl_marks *marks, pl_arena *arena);

#endif
