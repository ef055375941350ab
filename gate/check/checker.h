/* Checks uploads off the event loop, in worker processes that are replaced when they die or hang.
 */
#ifndef GATE_CHECK_CHECKER_H
#define GATE_CHECK_CHECKER_H

#include <event2/event.h>

#include "gate/blob.h"
#include "gate/check/decision.h"
#include "gate/check/policy.h"

typedef struct checker checker;
typedef struct check_order check_order;

typedef struct check_request {
    upload upload; /* its strings must last until the answer */
    blob *body;    /* that upload.body lies in; the checker holds it while it needs it */
    const char *tenant;
    bool is_awaited; /* the upload waits for the answer, and so must not queue for long */
} check_request;

/* Either `made` is NULL and `why` says why, or `made` and all that it points to lie in `storage`,
 * which the callee may hold. */
typedef void decision_taker(void *context, const decision *made, blob *storage, lapse why);

typedef struct checker_counts {
    uint64_t workers; /* that are running */
    uint64_t restarts;
    uint64_t queued;
    uint64_t quarantine_failures;
} checker_counts;

/* Under the policy in force. */
admission admit(const checker *pool, const char *tenant);

/* Calls `take` once, from the loop and within the time for a check, unless the order is cancelled
 * first. */
check_order *order_check(checker *pool, const check_request *request, decision_taker *take,
                         void *context);
void cancel_check(check_order *order);

const checker_counts *count_checks(const checker *pool);

#endif
