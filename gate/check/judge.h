/* The one place that decides what happens to an upload. It runs in the workers. */
#ifndef GATE_CHECK_JUDGE_H
#define GATE_CHECK_JUDGE_H

#include "gate/check/decision.h"
#include "gate/check/policy.h"

typedef struct judge judge;

typedef struct quarantine_setup {
    const char *folder; /* or NULL for none */
    uint64_t max_size;  /* of all that is in it; every worker writes there */
} quarantine_setup;

/* Makes the folder if need be; it complains if uploads cannot be kept there. */
bool prepare_quarantine(const quarantine_setup *quarantine);

/* Both are borrowed. */
judge *new_judge(gate_policy *rules, const quarantine_setup *quarantine);

/* `arrival` is in nanoseconds since 1970. The decision is valid until the next call; it is NULL if
 * the check could not be completed. */
const decision *decide(judge *self, const upload *sent, const char *tenant, int64_t arrival);

/* Why the last call gave no decision: LAPSE_TOO_LARGE, which no retry will change, or
 * LAPSE_FAILED. */
lapse why_undecided(const judge *self);

/* Puts the last upload in quarantine if its decision says so, which need not delay the answer. The
 * upload must still be there. Returns 0 or an errno. */
int keep_evidence(judge *self);

/* NULL is allowed. */
void free_judge(judge *self);

#endif
