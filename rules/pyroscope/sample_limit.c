#include "rules/pyroscope/evidence/fit.h"

/* clang-format off */
const pl_rule pl_rule_pyroscope_sample_limit = {
    .id = "pyroscope/sample-limit",
    .origin = PROFLINT_CONSUMER,
    .summary = "more samples than Pyroscope takes",
    .explanation =
        "Pyroscope counts the samples of a pprof, or of each service in an OTLP profile, before it "
        "merges any. The limit is pyroscope.samples, 16,000.\n\n"
        "The fix goes no further than it must. Numeric labels and timestamps, which Pyroscope "
        "would drop anyway, count for nothing against --max-loss. Folding gives the lightest "
        "stacks to callers with the same labels, and their weight does count.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_LIMITS,
    .check_dataset = pl_check_pyroscope_samples,
    .cases = PL_FITTING_CASES("Pyroscope refuses the upload"),
};
