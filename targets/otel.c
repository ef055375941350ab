#include "validate/target.h"

/* clang-format off */
static const pl_reaction reactions[] = {
    {"input", PL_REJECTS, .effect = "refuses the request"},
    {"otlp/old-layout", PL_REJECTS, .effect = "reads it as layout 1.10, and refuses or misreads it"},
    {0},
};

const pl_target pl_target_otel = {
    .name = "otel",
    .title = "the Collector",
    .revision = "open-telemetry/opentelemetry-collector 934999fbab (v0.159.0)",
    .otlp = "gzip zstd zlib lz4",
    .otlp_layout = "1.10",
    .reads_json = true,
    .reactions = reactions,
};
