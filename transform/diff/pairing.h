/* Explains differences: a loss and a gain that are one change become that change. This never bears
 * on the verdict, so it may go by hashes, and give up. */
#ifndef PL_TRANSFORM_DIFF_PAIRING_H
#define PL_TRANSFORM_DIFF_PAIRING_H

#include "transform/diff/atoms.h"

/* Adds a change for each mapping that only one side uses, or for each two that are alike. `sides`
 * has a bit for each side that uses a stack, and is spread to its callers. */
void pl_diff_pair_mappings(pl_diff *diff, uint8_t *sides);

/* Moves values out of these rows, which differ, into changes of frames and labels. */
void pl_diff_pair_rows(pl_diff *diff, pl_diff_numbers rows);

#endif
