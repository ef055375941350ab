/* Checking, saving and reporting the uploads of one run, and its result. */
#ifndef GATE_LISTEN_EXAMINER_H
#define GATE_LISTEN_EXAMINER_H

#include "cli/baselines.h"
#include "cli/policy.h"
#include "cli/reporter.h"
#include "cli/summary.h"
#include "gate/listen/archive.h"
#include "gate/listen/backend.h"

/* It stays where it was opened. */
typedef struct examiner {
    const arguments *parsed;
    policy rules;
    proflint_options *options; /* the policy's */
    backends backends;
    proflint_upload *upload;
    proflint_report *report;

    reporter reports;
    recorder findings; /* under --write-baseline */
    archive saved;     /* under --save */
    bool is_stopped;   /* no more can be reported */

    size_t wanted;    /* by --count, or 0 */
    size_t arrived;   /* uploads before the count was reached */
    size_t counted;   /* of those: what held a profile, or failed */
    size_t surplus;   /* uploads after it */
    uint64_t applied; /* the sections of the expectations that have had a profile */
    summary total;
    exit_code worst;
} examiner;

/* Complains if it cannot. Call close_examiner() whatever it returns. */
exit_code open_examiner(examiner *self, const arguments *parsed);

/* For an upload that has a route. */
answer examine_upload(examiner *self, const upload *sent);

/* For one that is `what`, which cannot be checked. It neither passes nor fails. */
void pass_over_upload(examiner *self, const upload *sent, const char *what);

/* For one that was refused unread. */
void fail_upload(examiner *self, const char *cause);

/* Reports a failure that is no finding. `subject` is NULL for the run as a whole. */
void fail_run(examiner *self, const char *subject, const char *cause, exit_code code);

bool has_enough(const examiner *self);

/* Completes the reports, and returns the run's result. */
exit_code conclude_examiner(examiner *self);

void close_examiner(examiner *self);

#endif
