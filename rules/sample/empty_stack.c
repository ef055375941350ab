#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (sample, data->samples)
        if (!pl_is_broken(data->samples.stack[sample]) &&
            pl_sample_frames(data, sample).count == 0 &&
            pl_flag(check, 0, pl_at_row(PL_SAMPLES, sample)))
            pl_say(check, "the sample has no frames");
}

/* clang-format off */
const pl_rule pl_rule_sample_empty_stack = {
    .id = "sample/empty-stack",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a sample without a stack",
    .explanation =
        "It is legal, and is how producers keep weight that they could not attribute. Dropping it "
        "would change the totals, so there is no fix.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_SAMPLES),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "its weight counts in pprof's total and in no row; Perfetto drops it",
    }},
};
