#include "model/flamegraph.h"
#include "repair/edit.h"

enum {
    LOCATION,
    FUNCTION,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ENTRY (node, data->stacks) {
        uint32_t location = pl_row_of(pl_location_of_node(data, node));
        uint32_t line = pl_line_of_node(data, node);
        uint32_t function = line != PL_NO_ROW ? pl_row_of(data->lines.function[line]) : PL_UNSET;
        pl_place place = pl_at(PL_FRAME_LOCATION, node - 1);
        if (location != PL_UNSET && pl_is_blanked(data, PL_LOCATIONS, location)) {
            if (pl_flag(check, LOCATION, place))
                pl_say(check, "the node's location is blank");
        } else if (function != PL_UNSET && pl_is_blanked(data, PL_FUNCTIONS, function) &&
                   pl_flag_hint(check, FUNCTION, place, function)) {
            pl_say(check, "the node's function is blank");
        }
    }
}

static void name_function(pl_editor *edit, pl_hit hit)
{
    pl_set_text(edit, pl_at(PL_FUNCTION_NAME, (uint32_t)hit.hint), pl_str_of(PL_UNKNOWN_NAME));
}

#define EFFECT "the frame shows without a name"

/* clang-format off */
const pl_rule pl_rule_flamegraph_blank_entry = {
    .id = "flamegraph/blank-entry",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a node that leads to a blank location or function",
    .explanation =
        "Trimming keeps every index as it is, and empties the locations, functions and strings "
        "that only the dropped nodes used. Those blanks are healthy. A node that still leads to "
        "one has lost its name, or has the wrong index.",
    .stage = PL_STAGE_VALUES,
    .needs = PL_TABLE_BIT(PL_LOCATIONS) | PL_TABLE_BIT(PL_FUNCTIONS) | PL_TABLE_BIT(PL_STRINGS),
    .trees = PL_ONLY_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [LOCATION] = {
            .when = "it is a location",
            .severity = PROFLINT_WARNING,
            .effect = EFFECT,
            .fix = PL_SAFE(pl_fix_by_unknown_frame,
                           "put an [unknown] frame there; the weight stays"),
        },
        [FUNCTION] = {
            .when = "it is a function",
            .severity = PROFLINT_WARNING,
            .effect = EFFECT,
            .fix = PL_SAFE(name_function, "name the function [unknown]; the weight stays"),
        },
    },
};
