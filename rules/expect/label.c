/* It is judged over a whole input or run, in lib/expect/. */
#include "validate/rule.h"

/* clang-format off */
const pl_rule pl_rule_expect_label = {
    .id = "expect/label",
    .origin = PROFLINT_CONSUMER,
    .summary = "an expected label is missing, or misses its share",
    .explanation =
        "An item of \"labels\" in the file of --expect names a key, and perhaps its value and "
        "the share of the weight that must have it. A sample has its own labels, the attributes "
        "of its profile, scope and resource in OTLP, and the labels of its series in an upload.",
    .stage = PL_STAGE_OBSERVED,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "queries that filter or group by the label go wrong",
        .fix = PL_BY_HAND("write the label, or correct the expectation"),
    }},
};
