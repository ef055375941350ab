/* The edit log, and the compaction that carries it out. */
#ifndef PL_REPAIR_COMPACT_H
#define PL_REPAIR_COMPACT_H

#include "model/table.h"

/* A row that is to go. References to it pass to `heir`: an earlier or later row that stays, or
 * PL_UNSET. */
typedef struct pl_removal {
    pl_table table;
    uint32_t row;
    pl_ref heir;
} pl_removal;

/* All zeros is an empty log. */
typedef struct pl_edit_log {
    PL_VECTOR(pl_removal) removals;
    pl_table_set orphaned; /* list tables where a span was pointed elsewhere */
} pl_edit_log;

/* Removes the logged rows and the list and inlined rows that thereby lose their user, closes the
 * gaps, and updates every reference and span. Order is kept. A table with ids that loses rows is
 * numbered from 1 again.
 *
 * Frames that lose their stack stay where they are. They are most of a dataset, and all that
 * follows the removal of a sample reaches them through stacks. */
void pl_compact(pl_dataset *data, const pl_edit_log *log, pl_arena *scratch);

#endif
