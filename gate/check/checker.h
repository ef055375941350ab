/* Checks uploads off the event loop, in worker processes that are replaced when they die or hang.
 */
#ifndef GATE_CHECK_CHECKER_H
#define GATE_CHECK_CHECKER_H

#include <event2/event.h>

#include "gate/blob.h"
#include "gate/bounds.h"
#include "gate/check/judge.h"

typedef struct checker checker;
typedef struct check_order check_order;

typedef struct check_request {
    upload upload; /* its strings must last until the answer */
    blob *body;    /* that upload.body lies in; the checker holds it while it needs it */
    const char *tenant;
    bool is_awaited; /* the upload waits for the answer, and so must not queue for long */
    bool is_patient; /* it is awaited, but by no client, and queues for as long as it takes */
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

/* All of it is borrowed, and the policy until another is set. */
typedef struct checker_setup {
    struct event_base *loop;
    const gate_limits *limits;
    budget *buffered;
    const gate_policy *rules;
    const quarantine_setup *quarantine;
} checker_setup;

/* Starts the workers, by running this program again: its main() must heed is_worker(). */
checker *new_checker(const checker_setup *setup);

/* For every check that has not begun. */
void set_checker_policy(checker *pool, const gate_policy *rules,
                        const quarantine_setup *quarantine);

/* Under the policy in force. */
admission admit(const checker *pool, const char *tenant);

/* Calls `take` once, from the loop, unless the order is cancelled first. For a request that is not
 * patient, that is within a short wait and the time for a check. */
check_order *order_check(checker *pool, const check_request *request, decision_taker *take,
                         void *context);
void cancel_check(check_order *order);

const checker_counts *count_checks(const checker *pool);

/* Whether an upload waits, or a worker is starting, checking, writing to the quarantine or ending.
 */
bool is_checker_busy(const checker *pool);

/* Ends the workers, and every check lapses. They are gone once the loop has run and it is not busy.
 */
void retire_checker(checker *pool);

/* No order may be open. NULL is allowed. */
void free_checker(checker *pool);

#endif
