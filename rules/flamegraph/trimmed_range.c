#include "model/flamegraph.h"
#include "repair/edit.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_stated_figure *figures = pl_flamegraph_of(data)->figures;
    int64_t trimmed = figures[PL_TRIMMED].value;
    if (trimmed == 0)
        return;
    /* Negative values can cancel in the total, and be what was dropped. */
    pl_sum flats = {0};
    bool has_negatives = false;
    PL_EACH_ROW (node, data->stacks) {
        pl_sum_add(&flats, pl_sample_value(data, node, 0));
        has_negatives |= pl_sample_value(data, node, 0) < 0;
    }
    int64_t most = PL_MAX((int64_t)flats.low, figures[PL_UNTRIMMED_TOTAL].value);
    if (has_negatives || !pl_sum_fits_int64(flats) || (trimmed > 0 && trimmed <= most) ||
        !pl_flag(check, 0, PL_NOWHERE))
        return;
    pl_point_at(check, figures[PL_TRIMMED].position.offset);
    check->latest_site->path = figures[PL_TRIMMED].position.path;
    pl_say(check, "%" PRId64 " is said to be trimmed, of a total of %" PRId64, trimmed, most);
}

static void unset(pl_editor *edit, pl_hit hit)
{
    (void)hit;
    pl_editable_flamegraph(edit->data)->figures[PL_TRIMMED].value = 0;
}

/* clang-format off */
const pl_rule pl_rule_flamegraph_trimmed_range = {
    .id = "flamegraph/trimmed-range",
    .origin = PROFLINT_SPEC,
    .summary = "a trimmed amount that the graph cannot have lost",
    .explanation =
        "`trimmed` adds up the subtrees that were dropped for being small. Their parents keep that "
        "weight as their own, so it lies between 0 and the sum of all nodes' own values.",
    .stage = PL_STAGE_VALUES,
    .trees = PL_ONLY_TREES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "the share of the profile that is hidden is stated wrongly",
        .fix = PL_SAFE(unset, "unset it; no node's value changes"),
    }},
};
