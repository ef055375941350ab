/* It is judged over a whole input or run, in lib/expect/. */
#include "validate/rule.h"

/* clang-format off */
const pl_rule pl_rule_expect_unapplied = {
    .id = "expect/unapplied",
    .origin = PROFLINT_CONSUMER,
    .summary = "expectations that were for no input",
    .explanation =
        "A section of the file of --expect says with \"for\" which profiles it is about, and no "
        "input of the run was such a profile. Otherwise a misspelt type, or an agent that stops "
        "sending one kind of profile, would pass. The finding is reported once, after all "
        "inputs, under the name of that file.",
    .stage = PL_STAGE_OBSERVED,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "its expectations were never checked",
        .fix = PL_BY_HAND("see that such a profile is sent, or correct \"for\""),
    }},
};
