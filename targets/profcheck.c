#include "validate/target.h"

/* clang-format off */
static const pl_reaction reactions[] = {
    {"input", PL_REJECTS, .effect = "fails the file"},
    {"otlp/old-layout", PL_REJECTS, .effect = "reads it as layout 1.10, and refuses or misreads it"},
    {0},
};

const pl_target pl_target_profcheck = {
    .name = "profcheck",
    .title = "profcheck",
    .revision = "open-telemetry/sig-profiling d2ab6d5",
    .otlp = "",
    .otlp_layout = "1.10",
    .reactions = reactions,
};
