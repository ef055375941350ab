/* Several datasets of one dialect as one. */
#ifndef PL_TRANSFORM_MERGE_H
#define PL_TRANSFORM_MERGE_H

#include "model/table.h"

/* Adds all of `from` to `to`, which then points into the same bytes. Both are free of errors and
 * have the same units for their keys. Where the dialect has an envelope the profiles stand side by
 * side. Otherwise they have the same types and become one, as in pprof: with the earliest time, the
 * sum of the durations and the longest period. Equal entries are not made one. */
void pl_merge_dataset(pl_dataset *to, const pl_dataset *from);

#endif
