/* Turns the numbers that a file holds into references to rows. */
#ifndef PL_MODEL_LINK_H
#define PL_MODEL_LINK_H

#include "base/map.h"
#include "model/table.h"

/* Links every reference of a freshly read dataset, whose reference cells hold packed numbers. A
 * number that leads nowhere becomes a broken reference. Of rows with one id the last wins, as in
 * pprof. 0 stays unset, even if a row has that id. */
void pl_link(pl_dataset *data, pl_arena *scratch);

/* A map from each non-zero id of `table` to the last row that has it. */
pl_map pl_rows_by_id(const pl_dataset *data, pl_table table, pl_arena *arena);

/* The number that the file holds for a reference into `table`. */
uint64_t pl_written(const pl_dataset *data, pl_table table, pl_ref ref);

#endif
