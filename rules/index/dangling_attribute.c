#include "rules/references.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    pl_flag_dangling(check, PL_ATTRIBUTES);
}

/* clang-format off */
const pl_rule pl_rule_index_dangling_attribute = {
    .id = "index/dangling-attribute",
    .origin = PROFLINT_SPEC,
    .summary = "a reference to an attribute which does not exist",
    .explanation =
        "The producer dropped or renumbered attributes that are still in use. Many such "
        "references may instead mean that the payload was read in the wrong layout, where values "
        "pass for attributes.",
    .stage = PL_STAGE_REFERENCES,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_ATTRIBUTES),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = "Pyroscope drops the whole profile, and Parca refuses the payload",
        .fix = PL_SAFE(pl_fix_by_merging, "drop the reference"),
    }},
};
