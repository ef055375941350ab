/* It is judged over a whole input or run, in lib/expect/. */
#include "validate/rule.h"

/* clang-format off */
const pl_rule pl_rule_expect_unreadable = {
    .id = "expect/unreadable",
    .origin = PROFLINT_CONSUMER,
    .summary = "an input too broken to be held to the expectations",
    .explanation =
        "Another finding keeps the input, or a part of it, from being read, so no total or "
        "share of it can be trusted. This one stands in for all the expectations, and remains "
        "where the other is ignored. No baseline excuses it.",
    .stage = PL_STAGE_OBSERVED,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "nothing that is expected has been shown to hold",
        .fix = PL_BY_HAND("mend that fault first"),
    }},
};
