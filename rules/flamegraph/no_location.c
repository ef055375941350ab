#include "model/flamegraph.h"
#include "repair/edit.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_UNSET (frame, data->frames.location, data->frames.count)
        if (pl_flag(check, 0, pl_at(PL_FRAME_LOCATION, frame)))
            pl_say(check, "the node has no location: neither an index above 0, nor one inline");
}

/* clang-format off */
const pl_rule pl_rule_flamegraph_no_location = {
    .id = "flamegraph/no-location",
    .origin = PROFLINT_SPEC,
    .summary = "a node that names no location",
    .explanation =
        "Every node but the root has a meta. In the table form that has a `location_index`, which "
        "counts from 1, and in the inline form the location or function itself.",
    .stage = PL_STAGE_REFERENCES,
    .needs = PL_TABLE_BIT(PL_LOCATIONS),
    .trees = PL_ONLY_TREES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED | PL_ROOT_CAUSE,
        .effect = "the frame shows as <unknown>, and a client that takes 1 from the index crashes",
        .fix = PL_SAFE(pl_fix_by_unknown_frame, "put an [unknown] frame there; the weight stays"),
    }},
};
