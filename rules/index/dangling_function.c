#include "rules/references.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    pl_flag_dangling(check, PL_FUNCTIONS);
}

/* clang-format off */
const pl_rule pl_rule_index_dangling_function = {
    .id = "index/dangling-function",
    .origin = PROFLINT_SPEC,
    .summary = "a line that names a function which does not exist",
    .explanation =
        "The producer dropped or renumbered functions that locations still use. The location "
        "keeps its address, its line number and its place in every stack.",
    .stage = PL_STAGE_REFERENCES,
    .needs = PL_TABLE_BIT(PL_FUNCTIONS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .fix = PL_SAFE(pl_fix_by_unknown_frame, "name the function [unknown]; the weight stays"),
    }},
};
