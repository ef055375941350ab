#include "repair/edit.h"
#include "rules/negatives.h"

static void check_sample(pl_check *check, const pl_dataset *data, uint32_t sample, pl_twins *twins)
{
    pl_span values = data->samples.values[sample];
    for (uint32_t i = 0; i < values.count; i++) {
        int64_t value = pl_sample_value(data, sample, i);
        if (value >= 0)
            continue;
        if (pl_flag_hint(check, 0, pl_at_row(PL_SAMPLES, sample), (uintptr_t)twins))
            pl_say(check,
                   "the value %" PRId64 " stands apart from %zu other sample%s with the same stack "
                   "and labels; together they make %" PRId64,
                   value, twins->samples.count - 1, pl_plural(twins->samples.count - 1),
                   twins->sums[i]);
        return;
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    pl_negatives negatives = pl_find_negatives(data, check->scratch);
    for (uint32_t sample = 0; negatives.twins && sample < data->samples.count; sample++)
        if (negatives.twins[sample])
            check_sample(check, data, sample, negatives.twins[sample]);
}

static void add_up(pl_editor *edit, pl_hit hit)
{
    for (pl_twins *twins = pl_hinted_object(hit); twins && !twins->is_merged;
         twins = twins->sibling) {
        for (size_t i = 1; i < twins->samples.count; i++)
            pl_merge_sample(edit, twins->samples.items[i], twins->samples.items[0]);
        twins->is_merged = true;
    }
}

/* clang-format off */
const pl_rule pl_rule_delta_unmerged_twins = {
    .id = "delta/unmerged-twins",
    .origin = PROFLINT_HEURISTIC,
    .summary = "one stack with both a positive and a negative sample",
    .explanation =
        "A delta is made by negating the earlier snapshot and merging it with the later one. Where "
        "the merge fails to match a stack, both halves stay (golang/go#49171). Their sum is right, "
        "but the positive one alone is the total since the process started, so the fix adds them "
        "up and never just drops the negative one.\n\n"
        "Stacks are compared by content, whatever their ids. The label pprof::base, which "
        "go tool pprof -diff_base gives to the earlier half on purpose, sets samples apart like "
        "any other. So do timestamps.",
    .needs_sure_layout = true,
    .stage = PL_STAGE_CONTENT,
    .needs = PL_ALL_TABLES,
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "a backend that drops negative samples keeps the positive one, and overcounts",
        .fix = PL_SAFE(add_up, "add them up"),
    }},
};
