/* It is judged over a whole input or run, in lib/expect/. */
#include "validate/rule.h"

/* clang-format off */
const pl_rule pl_rule_expect_type = {
    .id = "expect/type",
    .origin = PROFLINT_CONSUMER,
    .summary = "an expected sample type is missing",
    .explanation =
        "An item of \"types\" in the file of --expect names a sample type, or a type and its "
        "unit, that the input does not have. Other types may be there too, in any order.",
    .stage = PL_STAGE_OBSERVED,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "queries for that type find nothing",
        .fix = PL_BY_HAND("write the type, or correct the expectation"),
    }},
};
