#include "rules/references.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    pl_flag_dangling(check, PL_MAPPINGS);
}

/* clang-format off */
const pl_rule pl_rule_index_dangling_mapping = {
    .id = "index/dangling-mapping",
    .origin = PROFLINT_SPEC,
    .summary = "a location that names a mapping which does not exist",
    .explanation =
        "A location without a mapping says so with 0; any other number must be a mapping's. Once "
        "it is unset, mapping/address-without-mapping finds an unsymbolized address its real "
        "mapping, if there is one.",
    .stage = PL_STAGE_REFERENCES,
    .needs = PL_TABLE_BIT(PL_MAPPINGS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "Parca refuses the file, Pyroscope drops the samples, and pprof reads no mapping",
        .fix = PL_SAFE(pl_fix_by_unsetting, "unset the mapping"),
    }},
};
