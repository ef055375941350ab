/* The differences of one group of AFTER's profiles, by stack and labels. */
#ifndef PL_TRANSFORM_DELTA_DIFFERENCE_H
#define PL_TRANSFORM_DELTA_DIFFERENCE_H

#include "transform/delta/series.h"

/* The first sample with some stack and labels: of AFTER if that has one. */
typedef struct pl_exemplar {
    const pl_identified *rows;
    uint32_t sample;
} pl_exemplar;

typedef struct pl_differences {
    const pl_profile_group *group;
    const pl_series *series; /* one for each of its columns */
    PL_VECTOR(pl_exemplar) lines;
    int64_t *values; /* for each line, one for each column */
} pl_differences;

/* One for each of AFTER's groups. It notes what fell and what overflowed, and fills in the delta's
 * columns, in place of what an earlier call found. */
const pl_differences *pl_find_differences(pl_pairing *pairing);

/* Makes AFTER hold the lines that are not all zeros, and only what those and its headers need. */
void pl_write_differences(pl_pairing *pairing, const pl_differences *all);

#endif
