#include "rules/pyroscope/evidence/fit.h"

/* clang-format off */
const pl_rule pl_rule_pyroscope_size_limit = {
    .id = "pyroscope/size-limit",
    .origin = PROFLINT_CONSUMER,
    .summary = "a profile larger than Pyroscope takes",
    .explanation =
        "Pyroscope's stated limit is pyroscope.profile-bytes, 4 MiB uncompressed. But a profile "
        "must also fit the burst of its rate limit, pyroscope.burst-bytes, 2 MiB: a larger one is "
        "answered with 429 however long the client waits. For OTLP it is the size of the pprof "
        "that Pyroscope makes of each service in a profile, which can be many times the payload's."
        "\n\nThe fix is that of pyroscope/sample-limit.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_LIMITS,
    .check_dataset = pl_check_pyroscope_size,
    .cases = PL_FITTING_CASES("Pyroscope refuses the upload"),
};
