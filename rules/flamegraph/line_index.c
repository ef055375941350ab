#include "model/flamegraph.h"
#include "repair/edit.h"

enum {
    FROM_ONE,
    DEDUCED,
    LOST,
};

#define UNDEDUCED UINT64_MAX

static uint32_t count_lines(const pl_dataset *data, uint32_t node)
{
    return data->locations.lines[pl_row_of(pl_location_of_node(data, node))].count;
}

/* Where the location is the fault, its lines say nothing. */
static bool is_out_of_range(const pl_dataset *data, uint32_t node)
{
    return data->stacks.line[node] >= PL_MAX(count_lines(data, node), 1) &&
           !pl_is_blanked(data, PL_LOCATIONS, pl_row_of(pl_location_of_node(data, node)));
}

/* A healthy graph has line 0 in every location that it shows whole. */
static bool counts_from_one(const pl_dataset *data)
{
    uint32_t overruns = 0;
    PL_EACH_ENTRY (node, data->stacks) {
        uint32_t count = count_lines(data, node);
        uint64_t line = data->stacks.line[node];
        if (count > 0 && (line == 0 || line > count))
            return false;
        overruns += count > 0 && line == count;
    }
    return overruns > 1;
}

/* The nodes of one location follow each other, with the index falling to 0. */
static uint64_t deduce(const pl_dataset *data, uint32_t node)
{
    uint32_t count = count_lines(data, node);
    if (count <= 1)
        return 0;
    pl_ref location = pl_location_of_node(data, node);
    uint32_t parent = pl_parent_of(data, node);
    const uint64_t *lines = data->stacks.line;
    if (parent > 0 && pl_location_of_node(data, parent) == location && lines[parent] < count)
        return (lines[parent] + count - 1) % count;
    uint32_t child = node + 1;
    if (child < data->stacks.count && pl_parent_of(data, child) == node &&
        pl_location_of_node(data, child) == location && lines[child] < count)
        return (lines[child] + 1) % count;
    return UNDEDUCED;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    bool is_from_one = counts_from_one(data);
    PL_EACH_ENTRY (node, data->stacks) {
        uint32_t count = count_lines(data, node);
        uint64_t written = data->stacks.line[node];
        pl_place place = pl_at(PL_STACK_LINE, node);
        if (is_from_one && written > 0) {
            if (pl_flag_hint(check, FROM_ONE, place, count > 0 ? written - 1 : 0))
                pl_say(check, "line indices count from 1, and must count from 0");
        } else if (is_out_of_range(data, node)) {
            uint64_t line = deduce(data, node);
            if (pl_flag_hint(check, line == UNDEDUCED ? LOST : DEDUCED, place, line))
                pl_say(check,
                       "the line index is %" PRIu64 ", and the location has %" PRIu32 " line%s",
                       written, count, pl_plural(count));
        }
    }
}

static void give_up_frame(pl_editor *edit, pl_hit hit)
{
    pl_fix_by_unknown_frame(edit, (pl_hit){pl_at(PL_FRAME_LOCATION, hit.place.row - 1), 0});
}

#define EFFECT "the frame shows without a name, or the client crashes"

/* clang-format off */
const pl_rule pl_rule_flamegraph_line_index = {
    .id = "flamegraph/line-index",
    .origin = PROFLINT_SPEC,
    .summary = "a node that names a line which its location does not have",
    .explanation =
        "A location with inlined functions becomes one node for each of its lines, outermost "
        "first. `line_index` says which, and unlike the other indices it counts from 0. It is 0 "
        "too where the location has no line.",
    .stage = PL_STAGE_REFERENCES,
    .needs = PL_TABLE_BIT(PL_LOCATIONS),
    .trees = PL_ONLY_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [FROM_ONE] = {
            .when = "all would fit if they counted from 1",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .effect = EFFECT,
            .fix = PL_INFERRED(pl_fix_by_hint, "take 1 from each"),
        },
        [DEDUCED] = {
            .when = "the location has at most one line, or the node's neighbour shows which",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = EFFECT,
            .fix = PL_INFERRED(pl_fix_by_hint, "name the one line that fits"),
        },
        [LOST] = {
            .when = "otherwise",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = EFFECT,
            .fix = PL_SAFE(give_up_frame, "put an [unknown] frame there; the weight stays"),
        },
    },
};
