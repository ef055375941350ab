#include "validate/target.h"

/* clang-format off */
static const pl_reaction reactions[] = {
    {"input", PL_REJECTS, .effect = "fails the build"},
    {0},
};

const pl_target pl_target_pgo = {
    .name = "pgo",
    .title = "go build -pgo",
    .revision = "Go 1.26.3",
    .pprof = "gzip",
    .reactions = reactions,
};
