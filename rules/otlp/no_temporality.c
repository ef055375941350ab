#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (!pl_has(data, PL_SAMPLE_TYPE_TEMPORALITY))
        return;
    PL_EACH_ROW (row, data->sample_types)
        if (data->sample_types.temporality[row] == 0 &&
            pl_flag(check, 0, pl_at(PL_SAMPLE_TYPE_TEMPORALITY, row)))
            pl_say(check, "the sample type does not say whether it is a delta or cumulative");
}

/* clang-format off */
const pl_rule pl_rule_otlp_no_temporality = {
    .id = "otlp/no-temporality",
    .origin = PROFLINT_SPEC,
    .summary = "a sample type without an aggregation temporality",
    .explanation =
        "Layouts up to 1.8 require one, producers seldom set it, and 1.9 removed the field.",
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "a backend has to guess whether profiles add up over time",
    }},
};
