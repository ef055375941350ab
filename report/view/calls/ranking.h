/* The frames of a call tree, by what they weigh wherever they are. */
#ifndef PL_REPORT_VIEW_CALLS_RANKING_H
#define PL_REPORT_VIEW_CALLS_RANKING_H

#include "report/view/calls/tree.h"

typedef struct pl_rank {
    const pl_call_frame *frame;
    pl_sum flat;
    pl_sum cumulative; /* a stack counts once, however often the frame is in it */
} pl_rank;

typedef PL_VECTOR(pl_rank) pl_ranking;

/* The frames that have either value: by |flat|, then by |cumulative|, then by name. */
pl_ranking pl_rank_frames(const pl_call_tree *tree, size_t type, pl_arena *arena);

#endif
