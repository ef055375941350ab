#include "validate/check.h"

enum {
    SHALLOWEST_LIMIT = 16,
    LEAST_STACKS = 5,
    LEAST_PERCENT = 5,
    PILE_FACTOR = 3,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    uint32_t deepest = 0;
    PL_EACH_ENTRY (stack, data->stacks)
        deepest = PL_MAX(deepest, data->stacks.frames[stack].count);
    if (deepest < SHALLOWEST_LIMIT)
        return;

    uint32_t first = 0;
    uint64_t at_limit = 0;
    uint64_t just_short = 0;
    PL_EACH_ENTRY (stack, data->stacks) {
        uint32_t depth = data->stacks.frames[stack].count;
        if (depth == deepest && at_limit++ == 0)
            first = stack;
        just_short += depth == deepest - 1;
    }

    uint64_t stacks = data->stacks.count - 1;
    if (at_limit < LEAST_STACKS || 100 * at_limit < LEAST_PERCENT * stacks ||
        at_limit < PILE_FACTOR * just_short)
        return;
    if (pl_flag(check, 0, pl_at(PL_STACK_FRAMES, first)))
        pl_say(check,
               "%" PRIu64 " of %" PRIu64 " stacks are exactly %" PRIu32 " deep, and none is deeper",
               at_limit, stacks, deepest);
    pl_count_as(check, at_limit);
}

/* clang-format off */
const pl_rule pl_rule_sample_truncated_stacks = {
    .id = "sample/truncated-stacks",
    .origin = PROFLINT_HEURISTIC,
    .summary = "many stacks cut at one depth",
    .explanation =
        "Depths normally thin out. A pile at the greatest depth means that the unwinder stopped "
        "there. It is reported at 16 frames or more, where it holds five stacks, 5% of all, and "
        "three times as many as the depth before.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_SAMPLES),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "cut stacks lose their roots, so cumulative values are too low",
        .fix = PL_BY_HAND("raise the profiler's limit on stack depth"),
    }},
};
