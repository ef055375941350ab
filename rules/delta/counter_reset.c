#include "rules/observed.h"

enum {
    FAILS,
    TAKEN,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_observed(check, FAILS, PL_SEEN_RESET);
    pl_flag_observed(check, TAKEN, PL_SEEN_RESET_TAKEN);
}

/* clang-format off */
const pl_rule pl_rule_delta_counter_reset = {
    .id = "delta/counter-reset",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a process that restarted between the inputs of delta",
    .explanation =
        "A counter only grows. The process restarted if a counter's total fell, if the stacks "
        "with 90% or more of it fell or are gone, or if the main binary has another build id. A "
        "new load address alone is no sign of it.\n\n"
        "With --on-reset after, the later snapshot is the result, since all that it counts came "
        "after the restart. In OTLP that holds for all the profiles of that resource and scope, "
        "and for no others.",
    .stage = PL_STAGE_OBSERVED,
    .check_document = check_document,
    .cases = {
        [FAILS] = {
            .when = "by default",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = PL_NO_DELTA,
            .fix = PL_ASK("--on-reset after", "give --on-reset after to take AFTER as it is"),
        },
        [TAKEN] = {
            .when = "with --on-reset after",
            .severity = PROFLINT_WARNING,
            .effect = "the result is AFTER as it is, and lacks what came between BEFORE and the "
                      "restart",
        },
    },
};
