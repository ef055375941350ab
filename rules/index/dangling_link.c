#include "rules/references.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    pl_flag_dangling(check, PL_LINKS);
}

/* clang-format off */
const pl_rule pl_rule_index_dangling_link = {
    .id = "index/dangling-link",
    .origin = PROFLINT_SPEC,
    .summary = "a sample that names a link which does not exist",
    .explanation =
        "The trace and span that were meant are not in the payload. The sample is kept without "
        "them.",
    .stage = PL_STAGE_REFERENCES,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_LINKS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = "Parca and profcheck refuse the payload",
        .fix = PL_SAFE(pl_fix_by_unsetting, "unset the link"),
    }},
};
