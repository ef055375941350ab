/* Which rules run, and in what order. */
#ifndef PL_VALIDATE_PLAN_H
#define PL_VALIDATE_PLAN_H

#include "validate/settings.h"

/* A rule that is to run, and a bit for each of its cases that matters. */
typedef struct pl_step {
    pl_stance stance;
    unsigned wanted_cases;
} pl_step;

/* What the settings make of the catalogue, worked out once for all the records of an input. */
typedef struct pl_plan {
    const pl_settings *settings;
    bool is_repairing;    /* otherwise only root causes are fixed */
    const pl_step *steps; /* in order */
    size_t count;
} pl_plan;

pl_plan pl_make_plan(pl_catalogue catalogue, const pl_settings *settings, bool is_repairing,
                     pl_arena *arena);

/* The last plan of each kind, and what it rests on. Making one takes as long as checking a small
 * upload. All zeros, with an arena that outlasts the runs, is empty. It serves one catalogue. */
typedef struct pl_plan_memo {
    pl_arena *arena;
    struct pl_kept_plan *kept[2]; /* by is_repairing */
} pl_plan_memo;

/* As pl_make_plan(). Its steps last until the next call. */
pl_plan pl_recall_plan(pl_plan_memo *memo, pl_catalogue catalogue, const pl_settings *settings,
                       bool is_repairing);

#endif
