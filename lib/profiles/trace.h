/* PROFLINT_TRACE_PROFILES: the service of each profile of an OTLP input, and the profiles of each
 * finding. */
#ifndef PL_LIB_PROFILES_TRACE_H
#define PL_LIB_PROFILES_TRACE_H

#include "repair/ledger.h"
#include "validate/engine.h"

struct pl_job;

/* All zeros where nothing is traced. */
typedef struct pl_trail {
    size_t count;                              /* of the input's profiles */
    const bool *damaged[PL_DAMAGE_KIND_COUNT]; /* NULL if some of it is in no profile */
    bool *is_overspent;        /* it has lost more than the options allow; NULL while none has */
    PL_VECTOR(size_t) sources; /* once it is in the newest layout: what each profile was made of */
} pl_trail;

/* Starts on the record in hand, if it is all of the input. */
void pl_start_trail(struct pl_job *job);

/* pl_run_pass() on the input, or on what a repair has made of it. `ledger` is NULL in validation.
 */
pl_findings pl_run_traced_pass(struct pl_job *job, pl_document *document, const pl_plan *plan,
                               pl_ledger *ledger);

/* Before a mended document is converted, which makes a profile of each sample type. */
void pl_follow_conversion(struct pl_job *job, const pl_document *document, const pl_ledger *ledger);

/* Adds the profiles of `finding` to those of `kept`, which may be its fresh copy. */
void pl_keep_profiles(struct pl_job *job, pl_finding *kept, const pl_finding *finding);

void pl_note_overspending(struct pl_job *job, const pl_ledger *ledger);

#endif
