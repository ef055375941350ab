#include "repair/edit.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (sample, data->samples)
        if (!pl_is_broken(data->samples.stack[sample]) &&
            pl_sample_frames(data, sample).count == 0 &&
            pl_flag(check, 0, pl_at_row(PL_SAMPLES, sample)))
            pl_say(check, "the sample has no frames");
}

static void add_frame(pl_editor *edit, pl_hit hit)
{
    pl_fix_by_unknown_frame(edit, (pl_hit){pl_at(PL_SAMPLE_STACK, hit.place.row), 0});
}

/* clang-format off */
const pl_rule pl_rule_sample_empty_stack = {
    .id = "sample/empty-stack",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a sample without a stack",
    .explanation =
        "It is legal, and is how producers keep weight that they could not attribute. For a target that "
        "would drop it, an [unknown] frame keeps that weight.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_SAMPLES),
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "its weight counts in pprof's total and in no row; Perfetto drops it",
        .fix = PL_SAFE(add_frame, "give it an [unknown] frame; the weight stays"),
    }},
};
