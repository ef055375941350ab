/* Folding: choosing which light stacks to give to their callers, so that a profile is smaller. */
#ifndef PL_REPAIR_FOLD_H
#define PL_REPAIR_FOLD_H

#include "model/equal.h"
#include "repair/fates.h"

/* Some samples of one profile. */
typedef struct pl_fold_request {
    pl_equality *equality; /* of their dataset; its arena serves the folding */
    uint32_t profile;
    uint32_t count;
    const uint32_t *samples;
    /* Samples are joined only within a kind, whose members pl_merge_sample() must take. */
    const uint32_t *kinds;
    /* Roughly the bytes that each takes, at least 1; NULL where only their number matters. */
    const uint32_t *sizes;
    /* Whether the samples would be few or small enough. Folding more must not make it false. */
    bool (*fits)(void *context, const pl_fate *fates);
    void *context;
} pl_fold_request;

typedef struct pl_folder pl_folder;

/* It takes n log n comparisons of stacks, and memory for each sample but not for each frame. */
pl_folder *pl_new_folder(const pl_fold_request *request);

/* These give a fate for each sample, valid until the folder's next call, or NULL if it does not
 * fit.
 *
 * The first only joins equal stacks, and the second folds all that can be: a stack never gives up
 * its root. The third folds the lightest until the rest fit. It tries several ways to weigh columns
 * against each other and against bytes, and takes the one that moves least of the column that moves
 * most. It then moves up to 1/32 more, to make room for callers nearer to where the weight was. */
const pl_fate *pl_fold_nothing(pl_folder *folder);
const pl_fate *pl_fold_everything(pl_folder *folder);
const pl_fate *pl_fold_lightest(pl_folder *folder);

#endif
