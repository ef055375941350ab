#include "rules/observed.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_observed(check, 0, PL_SEEN_OVERFLOW);
}

/* clang-format off */
const pl_rule pl_rule_delta_overflow = {
    .id = "delta/overflow",
    .origin = PROFLINT_SPEC,
    .summary = "a result of delta that does not fit 64 bits",
    .explanation =
        "Duplicates are summed and snapshots subtracted in 128 bits, so only a result can be too "
        "large. It is never wrapped or rounded.",
    .stage = PL_STAGE_OBSERVED,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = PL_NO_DELTA,
        .fix = PL_BY_HAND("leave the type out with --drop-type"),
    }},
};
