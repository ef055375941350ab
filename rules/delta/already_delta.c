#include "rules/observed.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_observed(check, 0, PL_SEEN_ALREADY_DELTA);
}

/* clang-format off */
const pl_rule pl_rule_delta_already_delta = {
    .id = "delta/already-delta",
    .origin = PROFLINT_HEURISTIC,
    .summary = "inputs of delta that are deltas themselves",
    .explanation =
        "A snapshot counts from the start of its process. A CPU profile, or one taken with "
        "?seconds=, covers an interval and has that as its duration. An input is taken for a "
        "delta if a counter is negative, or if it has a duration, unless both durations count "
        "from one start or OTLP marks the type as cumulative. A delta may still be taken from "
        "itself.\n\n"
        "To compare two intervals, name every type with --gauge and give --gauges subtract.",
    .stage = PL_STAGE_OBSERVED,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = PL_NO_DELTA,
        .fix = PL_BY_HAND("use them as they are, or take snapshots without ?seconds="),
    }},
};
