/* It is judged over a whole input or run, in lib/expect/. */
#include "validate/rule.h"

/* clang-format off */
const pl_rule pl_rule_expect_total = {
    .id = "expect/total",
    .origin = PROFLINT_CONSUMER,
    .summary = "a total outside its expected range",
    .explanation =
        "An item of \"totals\" in the file of --expect bounds the sum of one sample type's "
        "values, over all profiles and records of the input. Values that are scaled twice, or "
        "not at all, or are in another unit than their type names, are legal bytes and show "
        "only here.",
    .stage = PL_STAGE_OBSERVED,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "every figure drawn from the profile may be wrong",
        .fix = PL_BY_HAND("check how the values are scaled, or widen the range"),
    }},
};
