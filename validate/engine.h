/* Runs the catalogue over a document. */
#ifndef PL_VALIDATE_ENGINE_H
#define PL_VALIDATE_ENGINE_H

#include "validate/check.h"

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

typedef struct pl_engine {
    const pl_plan *plan;
    pl_arena *arena;   /* for the findings */
    pl_arena *scratch; /* cleared after every check */

    /* Applies the fixes that one rule asks for in one dataset, before the next rule runs. */
    void (*apply)(void *context, size_t dataset, const pl_pending_fix *fixes, size_t count);
    void *context;

    const pl_upload *upload; /* if set, it is checked instead of the document */
} pl_engine;

/* The findings in the order of their rules, hidden and fixed ones included. */
pl_findings pl_run_rules(const pl_engine *engine, const pl_document *document);

#endif
