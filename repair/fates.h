/* Moving weight to callers. Totals stay, and the ledger books the samples that move. */
#ifndef PL_REPAIR_FATES_H
#define PL_REPAIR_FATES_H

#include "repair/edit.h"

/* What becomes of one of the samples in hand. */
typedef struct pl_fate {
    uint32_t heir;  /* the position of the one that holds its values; its own, if it stays */
    uint32_t depth; /* how many frames it keeps, from the root */
} pl_fate;

/* Cuts a sample's stack down to the `depth` frames at its root, and books its weight as moved. */
void pl_cut_stack(pl_editor *edit, uint32_t sample, uint32_t depth);

/* Carries out fates that are indexed by, and name, rows of the samples. Then it removes the entries
 * that are unused or repeated, so it must be the last edit of its batch. */
void pl_carry_out_fates(pl_editor *edit, const pl_fate *fates);

#endif
