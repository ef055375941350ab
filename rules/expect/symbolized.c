/* It is judged over a whole input or run, in lib/expect/. */
#include "validate/rule.h"

/* clang-format off */
const pl_rule pl_rule_expect_symbolized = {
    .id = "expect/symbolized",
    .origin = PROFLINT_CONSUMER,
    .summary = "fewer frames have names than expected",
    .explanation =
        "\"symbolized\" in the file of --expect gives the least share of frames that must have "
        "a function name. Each frame counts with the weight of its stack. An address or a "
        "placeholder such as [unknown] is no name, and an empty stack counts as one frame "
        "without one.",
    .stage = PL_STAGE_OBSERVED,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "viewers show addresses in place of functions",
        .fix = PL_BY_HAND("check that the profiler finds the symbols, or lower the share"),
    }},
};
