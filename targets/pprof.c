#include "validate/target.h"

/* clang-format off */
static const pl_reaction reactions[] = {
    {"input", PL_REJECTS, .effect = "refuses the file"},
    {0},
};

const pl_target pl_target_pprof = {
    .name = "pprof",
    .title = "go tool pprof",
    .revision = "google/pprof b9395ee and Go 1.26.3",
    .pprof = "gzip",
    .reactions = reactions,
};
