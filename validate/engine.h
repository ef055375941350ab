/* Runs the catalogue over a document. */
#ifndef PL_VALIDATE_ENGINE_H
#define PL_VALIDATE_ENGINE_H

#include "validate/check.h"
#include "validate/plan.h"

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
