#include "rules/references.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    pl_flag_dangling(check, PL_LOCATIONS);
}

/* clang-format off */
const pl_rule pl_rule_index_dangling_location = {
    .id = "index/dangling-location",
    .origin = PROFLINT_SPEC,
    .summary = "a stack that names a location which does not exist",
    .explanation =
        "The producer dropped or renumbered locations that samples still use. The rest of the "
        "stack and the sample's values are sound, so they are kept.",
    .stage = PL_STAGE_REFERENCES,
    .needs = PL_TABLE_BIT(PL_LOCATIONS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .fix = PL_SAFE(pl_fix_by_unknown_frame, "put an [unknown] frame there; the weight stays"),
    }},
};
