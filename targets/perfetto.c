#include "validate/target.h"

/* clang-format off */
static const pl_reaction reactions[] = {
    {"input", PL_REJECTS, .effect = "refuses the file"},
    {0},
};

const pl_target pl_target_perfetto = {
    .name = "perfetto",
    .title = "Perfetto",
    .revision = "google/perfetto ec5d16b14b",
    .pprof = "gzip zstd",
    .reactions = reactions,
};
