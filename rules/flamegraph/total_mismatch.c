#include "model/flamegraph.h"
#include "repair/edit.h"

static const char *const nouns[] = {
    [PL_RESPONSE_TOTAL] = "the response's total",
    [PL_GRAPH_TOTAL] = "the graph's total",
    [PL_UNTRIMMED_TOTAL] = "the untrimmed total",
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_flamegraph *graph = pl_flamegraph_of(data);
    for (pl_figure_name name = 0; name < PL_COUNT_OF(nouns); name++) {
        const pl_stated_figure *total = &graph->figures[name];
        if (total->value == 0 || total->value == graph->root_value)
            continue;
        int64_t root = pl_cumulative_values(data, 0, check->scratch)[0];
        /* A root that is too small for its children is the fault itself. */
        bool is_explained =
            total->value > root && (name == PL_UNTRIMMED_TOTAL || pl_sample_value(data, 0, 0) < 0);
        if (total->value == root || is_explained || !pl_flag_hint(check, 0, PL_NOWHERE, name))
            continue;
        pl_point_at(check, total->position.offset);
        check->latest_site->path = total->position.path;
        pl_say(check, "%s is %" PRId64 ", and the root's value is %" PRId64, nouns[name],
               total->value, root);
    }
}

static void follow_root(pl_editor *edit, pl_hit hit)
{
    pl_editable_flamegraph(edit->data)->figures[hit.hint].value =
        pl_cumulative_values(edit->data, 0, edit->scratch)[0];
}

/* clang-format off */
const pl_rule pl_rule_flamegraph_total_mismatch = {
    .id = "flamegraph/total-mismatch",
    .origin = PROFLINT_SPEC,
    .summary = "a total that is not the root's value",
    .explanation =
        "The response's `total` and the graph's both repeat the root's `cumulative`. What a filter "
        "removed is in `filtered`, outside them. A total of 0 is one that was left out.\n\n"
        "`untrimmed_total` is the same again, or larger: trimming once took what it dropped out of "
        "the nodes.",
    .stage = PL_STAGE_VALUES,
    .trees = PL_ONLY_TREES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "every width and percentage is wrong",
        .fix = PL_SAFE(follow_root, "set it to the root's value"),
    }},
};
