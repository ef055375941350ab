/* --drop-type and --keep-type, over all the records of an input. */
#ifndef PL_LIB_CHOICE_H
#define PL_LIB_CHOICE_H

#include "lib/mend.h"

static inline bool pl_chooses_types(const pl_job *job)
{
    return job->options->types.dropped.count + job->options->types.kept.count > 0;
}

/* The part of `plan` that has to run before a document's types and columns can be trusted. */
pl_plan pl_plan_before_choice(const pl_plan *plan, const pl_document *document);

/* Takes note of a document's types, and returns whether any is to go. */
bool pl_survey_types(pl_job *job, const pl_document *document);

/* Removes those from the document and its ledger, and enters the fix and their totals in the job.
 * If none would be left, it marks the document as dropped instead. */
void pl_apply_choice(pl_job *job, pl_mending *mending);

/* Once the input is read: reports names that matched nothing, and refuses to leave no type. */
void pl_conclude_choice(pl_job *job);

#endif
