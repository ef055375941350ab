#include "rules/references.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (pl_convention_of(data, PL_STACKS) != PL_INLINED) {
        pl_flag_dangling(check, PL_STACKS);
        return;
    }
    PL_EACH_BROKEN (sample, data->samples.stack, data->samples.count) {
        uint64_t slice = pl_unpack(&data->wide, data->samples.stack[sample]);
        if (pl_flag(check, 0, pl_at(PL_SAMPLE_STACK, sample)))
            pl_say(check,
                   "the %" PRId32 " frames from position %" PRId32
                   " are not all in the profile's list",
                   (int32_t)slice, (int32_t)(slice >> 32));
    }
}

/* clang-format off */
const pl_rule pl_rule_index_dangling_stack = {
    .id = "index/dangling-stack",
    .origin = PROFLINT_SPEC,
    .summary = "a sample that names a stack which does not exist",
    .explanation =
        "From layout 1.8 a sample names an entry of the stack table. Before that it names a slice "
        "of its profile's location_indices, which may run past the end. The values are sound, so "
        "they are kept.",
    .stage = PL_STAGE_REFERENCES,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_STACKS) | PL_TABLE_BIT(PL_FRAMES),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .fix = PL_SAFE(pl_fix_by_unknown_frame,
                       "give the sample an [unknown] frame; the weight stays"),
    }},
};
