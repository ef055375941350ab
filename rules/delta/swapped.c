#include "rules/observed.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_observed(check, 0, PL_SEEN_SWAPPED);
}

/* clang-format off */
const pl_rule pl_rule_delta_swapped = {
    .id = "delta/swapped",
    .origin = PROFLINT_CONSUMER,
    .summary = "inputs of delta in the wrong order",
    .explanation =
        "The earlier snapshot comes first. They are never exchanged unasked: a clock that was set "
        "back, or two processes, would look the same.",
    .stage = PL_STAGE_OBSERVED,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = PL_NO_DELTA,
        .fix = PL_BY_HAND("name the earlier snapshot first"),
    }},
};
