/* It is judged over a whole input or run, in lib/expect/. */
#include "validate/rule.h"

/* clang-format off */
const pl_rule pl_rule_expect_stack = {
    .id = "expect/stack",
    .origin = PROFLINT_CONSUMER,
    .summary = "stacks that miss their expected share",
    .explanation =
        "An item of \"stacks\" in the file of --expect gives regular expressions for function "
        "names, in order from the root to the leaf, and the share of the weight that the stacks "
        "with such frames must hold. It catches stacks that are upside down or cut short, and "
        "names from the wrong address.\n\n"
        "A profile without weight misses every share.",
    .stage = PL_STAGE_OBSERVED,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "the profile does not show what the program is known to do",
        .fix = PL_BY_HAND("check the unwinding and the symbols, or correct the expectation"),
    }},
};
