/* Which samples pl_merge_sample() can take. */
#ifndef PL_REPAIR_ABSORB_H
#define PL_REPAIR_ABSORB_H

#include "model/dataset.h"

/* A copy of the values, in which pl_absorb() keeps its running sums. */
int64_t *pl_start_sums(const pl_dataset *data, pl_arena *arena);

/* Whether a sample can join `heir`: they have one shape, and no running sum would overflow. If so
 * it is added to the sums. */
bool pl_absorb(const pl_dataset *data, int64_t *sums, uint32_t sample, uint32_t heir);

#endif
