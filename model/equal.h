/* Which rows say the same thing.
 *
 * Rows are compared through their references and with their unknown fields, but without their ids.
 * Samples are compared without their values and timestamps, whatever the order of their labels, and
 * only within a profile. Row 0 of a dictionary table equals no other: a label whose value is a
 * second empty string is kept by pprof, and one whose value is unset is not. */
#ifndef PL_MODEL_EQUAL_H
#define PL_MODEL_EQUAL_H

#include "base/map.h"
#include "model/table.h"

/* All zeros, with `data` and `arena`, is ready for use. It keeps what it has worked out, so it is
 * valid only while the dataset does not change. */
typedef struct pl_equality {
    const pl_dataset *data;
    pl_arena *arena;
    const uint32_t *classes[PL_TABLE_COUNT];
    bool has_twins[PL_TABLE_COUNT];
    uint32_t *slots; /* by hash, for the table in hand: one more than a first row, or 0 */
    size_t slot_count;
} pl_equality;

/* For each row of the samples or of a dictionary table, the first row that equals it. */
const uint32_t *pl_first_equal(pl_equality *equality, pl_table table);

#endif
