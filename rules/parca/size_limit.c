#include "rules/oversize.h"

enum {
    PLAIN_PPROF = PL_OVERSIZE_CASE_COUNT,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    const pl_document *document = check->document;
    uint64_t limit = pl_limit_of(check->settings, PL_PARCA, "message-bytes");
    if (document->format == PL_FORMAT_OTLP)
        pl_check_size(check, limit);
    else if (document->layer_count == 0 && document->payload.size > limit &&
             pl_flag(check, PLAIN_PPROF, PL_NOWHERE))
        pl_say(check, "the profile has %zu bytes uncompressed, and the limit is %" PRIu64,
               document->payload.size, limit);
}

#define EFFECT "Parca refuses the request: \"received message larger than max\""

/* clang-format off */
const pl_rule pl_rule_parca_size_limit = {
    .id = "parca/size-limit",
    .origin = PROFLINT_CONSUMER,
    .summary = "a request larger than Parca takes",
    .explanation =
        "A gRPC message may have parca.message-bytes, 64 MiB, once the transport has unpacked it. "
        "That is all of an OTLP payload. A pprof travels inside the message in its own gzip, and "
        "may unpack to any size, so one in gzip is not measured.",
    .target = PL_PARCA,
    .stage = PL_STAGE_LIMITS,
    .check_dataset = check_dataset,
    .cases = {
        PL_OVERSIZE_CASES(EFFECT),
        [PLAIN_PPROF] = {
            .when = "it is a pprof that is not compressed",
            .severity = PROFLINT_ERROR,
            .traits = PL_REWRAPS | PL_COMPRESSES,
            .effect = EFFECT,
            .fix = PL_SAFE(NULL, "write gzip"),
        },
    },
};
