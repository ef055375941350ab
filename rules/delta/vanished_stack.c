#include "rules/observed.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    pl_flag_observed(check, 0, PL_SEEN_VANISHED);
}

/* clang-format off */
const pl_rule pl_rule_delta_vanished_stack = {
    .id = "delta/vanished-stack",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a stack whose counter fell between the inputs of delta, while the total did not",
    .explanation =
        "A profiler may evict a stack, write it in another way, or scale its estimate anew. A "
        "counter cannot fall, so the difference counts as 0, and the result's total exceeds the "
        "difference of the totals by the amount that the finding gives. The process may also "
        "have restarted and passed its old total, and then the result is too small: the larger "
        "the share of BEFORE that went, the likelier that is.",
    .stage = PL_STAGE_OBSERVED,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "its difference counts as 0; if the cause is a restart of the process, the "
                  "other differences are wrong too",
    }},
};
