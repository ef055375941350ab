#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (data->attributes.count <= 1)
        return;
    if (pl_flag(check, 0, pl_at_row(PL_ATTRIBUTES, 1)))
        pl_say(check, "sample labels, such as \"%s\", are not stored",
               pl_quote(check, data->attributes.key[1]));
    pl_count_as(check, data->attributes.count - 1);
}

/* clang-format off */
const pl_rule pl_rule_parca_sample_labels = {
    .id = "parca/sample-labels",
    .origin = PROFLINT_CONSUMER,
    .summary = "labels on the samples of a pprof",
    .explanation =
        "Parca stores the labels of the request's series, and none of those on a pprof's samples. "
        "That happens to every file, so it leaves the verdict alone. From OTLP it does keep a "
        "sample's string attributes.",
    .target = PL_PARCA,
    .stage = PL_STAGE_CONTENT,
    .is_pprof_only = true,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .traits = PL_REMARKS,
        .effect = "Parca keeps the samples, and drops their labels",
        .fix = PL_BY_HAND("to query by string labels, send OTLP: `proflint convert --to otlp`"),
    }},
};
