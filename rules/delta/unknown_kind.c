#include "rules/observed.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_observed(check, 0, PL_SEEN_UNKNOWN_KIND);
}

/* clang-format off */
const pl_rule pl_rule_delta_unknown_kind = {
    .id = "delta/unknown-kind",
    .origin = PROFLINT_CONSUMER,
    .summary = "a sample type that delta does not know as a counter or a gauge",
    .explanation =
        "alloc_*, contentions, delay and threadcreate are counters, and inuse_* and goroutine* "
        "are gauges. Two snapshots cannot show which any other type is: a gauge may well have "
        "grown everywhere. The one exception is OTLP up to 1.8, where a type can say that it is "
        "cumulative.",
    .stage = PL_STAGE_OBSERVED,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = PL_NO_DELTA,
        .fix = PL_ASK("--counter or --gauge", "name it with --counter or --gauge"),
    }},
};
