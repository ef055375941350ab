#include "validate/target.h"

/* clang-format off */
static const pl_reaction reactions[] = {
    {"input", PL_REJECTS, .effect = "refuses the request"},
    {"otlp/old-layout", PL_REJECTS, .effect = "reads it as layout 1.10, and refuses or misreads it"},
    {0},
};

const pl_target pl_target_parca = {
    .name = "parca",
    .title = "Parca",
    .revision = "parca-dev/parca 3b5647cd9",
    .pprof = "gzip",
    .otlp = "gzip",
    .otlp_layout = "1.10",
    .reactions = reactions,
};
