#include "model/flamegraph.h"
#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, 0, PL_FORMAT_PARCA, PL_FLAMEGRAPH_NO_ROOT);
}

/* clang-format off */
const pl_rule pl_rule_flamegraph_no_root = {
    .id = "flamegraph/no-root",
    .origin = PROFLINT_SPEC,
    .summary = "a flame graph without its tree",
    .explanation =
        "Every value of a flame graph is in the nodes below `root`. A query that matches nothing "
        "has an empty root, a total of 0 and no locations, and is healthy.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = "there is nothing to show",
        .fix = PL_BY_HAND("run the query again, and save the whole response"),
    }},
};
