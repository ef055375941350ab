#include "validate/target.h"

/* clang-format off */
static const pl_reaction reactions[] = {
    {"input", PL_REJECTS, .effect = "refuses the upload"},
    {"otlp/old-layout", PL_REJECTS, .effect = "reads it as layout 1.10, and refuses or misreads it"},
    {0},
};

const pl_target pl_target_pyroscope = {
    .name = "pyroscope",
    .title = "Pyroscope",
    .revision = "grafana/pyroscope 3fe6a457a",
    .pprof = "gzip",
    .otlp = "gzip",
    .otlp_layout = "1.10",
    .reads_json = true,
    .reactions = reactions,
};
