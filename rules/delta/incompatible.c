#include "rules/observed.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_observed(check, 0, PL_SEEN_INCOMPATIBLE);
}

/* clang-format off */
const pl_rule pl_rule_delta_incompatible = {
    .id = "delta/incompatible",
    .origin = PROFLINT_CONSUMER,
    .summary = "two inputs of delta that do not measure the same thing",
    .explanation =
        "Both must have one format and layout, and the same sample types, units and period type, "
        "in any order. In OTLP a profile is paired with the one that has its resource, scope and "
        "type, so each input may hold only one such.",
    .stage = PL_STAGE_OBSERVED,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = PL_NO_DELTA,
        .fix = PL_BY_HAND("give two snapshots of one kind, from one process"),
    }},
};
