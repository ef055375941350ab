#include "model/flamegraph.h"
#include "repair/edit.h"

enum {
    ROOT,
    CHILDREN,
    NEGATIVE_VALUES,
    NEGATIVE_IN_DIFF,
};

static bool has_negative_own_value(const pl_dataset *data)
{
    PL_EACH_ROW (node, data->stacks)
        if (pl_sample_value(data, node, 0) < 0)
            return true;
    return false;
}

/* Whether the profile itself has negative values, which are summed like any others. */
static bool flag_negative_nodes(pl_check *check, const pl_dataset *data, const int64_t *cumulative)
{
    bool is_any = false;
    unsigned kind = data->sample_types.count > 1 ? NEGATIVE_IN_DIFF : NEGATIVE_VALUES;
    PL_EACH_ROW (node, data->stacks) {
        bool has_children = cumulative[node] != pl_sample_value(data, node, 0);
        if (cumulative[node] >= 0 || has_children)
            continue;
        is_any = true;
        if (pl_flag(check, kind, pl_at_row(PL_SAMPLES, node)))
            pl_say(check, "the node's value is %" PRId64, cumulative[node]);
    }
    return is_any;
}

/* A total that leaves room for the root's children, and that no other contradicts; or 0. */
static int64_t find_sound_total(const pl_dataset *data, int64_t children)
{
    const pl_flamegraph *graph = pl_flamegraph_of(data);
    int64_t total = 0;
    for (pl_figure_name name = PL_RESPONSE_TOTAL; name <= PL_GRAPH_TOTAL; name++) {
        int64_t stated = graph->figures[name].value;
        if (stated == 0 || stated == graph->root_value)
            continue;
        if (total != 0 && stated != total)
            return 0;
        total = stated;
    }
    return children >= 0 && total >= children ? total : 0;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (!has_negative_own_value(data))
        return;
    const int64_t *cumulative = pl_cumulative_values(data, 0, check->scratch);
    if (flag_negative_nodes(check, data, cumulative))
        return;
    PL_EACH_ROW (node, data->stacks) {
        int64_t own = pl_sample_value(data, node, 0);
        if (own >= 0)
            continue;
        int64_t children = (int64_t)((uint64_t)cumulative[node] - (uint64_t)own);
        int64_t total = node == 0 ? find_sound_total(data, children) : 0;
        if (pl_flag_hint(check, total > 0 ? ROOT : CHILDREN, pl_at_row(PL_SAMPLES, node),
                         (uint64_t)total))
            pl_say(check, "the %s value is %" PRId64 ", and its children's add up to %" PRId64,
                   node == 0 ? "root's" : "node's", cumulative[node], children);
    }
}

static void take_total(pl_editor *edit, pl_hit hit)
{
    uint64_t root = (uint64_t)pl_cumulative_values(edit->data, 0, edit->scratch)[0];
    uint64_t own = (uint64_t)pl_sample_value(edit->data, 0, 0);
    pl_correct_value(edit, 0, 0, (int64_t)(own + hit.hint - root));
}

/* The first call mends them all, from the leaves up, since each may pass a debt to its parent. */
static void raise_nodes(pl_editor *edit, pl_hit hit)
{
    const pl_dataset *data = edit->data;
    if (pl_sample_value(data, hit.place.row, 0) >= 0)
        return;
    uint64_t *debts = PL_NEW(edit->scratch, uint64_t, data->stacks.count);
    for (uint32_t node = data->stacks.count; node-- > 0;) {
        int64_t own = pl_sample_value(data, node, 0);
        uint64_t assets = own > 0 ? (uint64_t)own : 0;
        uint64_t debt = debts[node] + (own < 0 ? pl_magnitude(own) : 0);
        uint64_t paid = PL_MIN(assets, debt);
        if (own < 0 || paid > 0)
            pl_overwrite_value(edit, node, 0, (int64_t)(assets - paid));
        if (node > 0)
            debts[pl_parent_of(data, node)] += debt - paid;
    }
}

#define EFFECT "children overflow their parent, whose own value shows as negative"
#define NO_WIDTH "a flame graph cannot draw it, and the widths around it are wrong"

/* clang-format off */
const pl_rule pl_rule_flamegraph_negative_flat = {
    .id = "flamegraph/negative-flat",
    .origin = PROFLINT_SPEC,
    .summary = "a node that is smaller than its children together",
    .explanation =
        "A node's `cumulative` is its own value plus its children's. Where it is less than theirs, "
        "nothing says whether the node is too small or a child too large, so raising the node is "
        "lossy. That takes from the own values of the nodes above, and only what they cannot give "
        "adds to the total. The root has the totals to go by.\n\n"
        "A leaf below 0 means that the profile itself has negative values, as a difference of two "
        "snapshots has. Any node may then be smaller than its children. `diff` may always be "
        "negative.",
    .stage = PL_STAGE_VALUES,
    .trees = PL_ONLY_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [ROOT] = {
            .when = "it is the root, and the total fits",
            .severity = PROFLINT_ERROR,
            .effect = EFFECT,
            .fix = PL_INFERRED(take_total, "give the root the value of the total"),
        },
        [CHILDREN] = {
            .when = "it is any other",
            .severity = PROFLINT_ERROR,
            .effect = EFFECT,
            .fix = PL_LOSSY(raise_nodes, "raise the node to the sum of its children"),
        },
        [NEGATIVE_VALUES] = {
            .when = "a leaf is negative",
            .severity = PROFLINT_WARNING,
            .effect = NO_WIDTH,
            .fix = PL_BY_HAND("query a sample type that is never negative"),
        },
        [NEGATIVE_IN_DIFF] = {
            .when = "a leaf of a comparison is",
            .severity = PROFLINT_NOTE,
            .effect = NO_WIDTH,
        },
    },
};
