#include "rules/pyroscope/evidence/size.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_document *document = check->document;
    uint64_t most = pl_pyroscope_limit(check, "body-bytes");
    size_t size = document->text.data ? document->text.size : document->payload.size;
    uint64_t frames = pl_count_sampled_frames(data);
    if ((size <= most && frames <= most) || !pl_flag(check, 0, PL_NOWHERE))
        return;
    if (size > most)
        pl_say(check, "the request has %zu bytes, and pyroscope.body-bytes is %" PRIu64, size,
               most);
    else
        pl_say(check, "the samples have %" PRIu64 " frames in all, more than pyroscope.body-bytes",
               frames);
}

/* clang-format off */
const pl_rule pl_rule_pyroscope_body_limit = {
    .id = "pyroscope/body-limit",
    .origin = PROFLINT_CONSUMER,
    .summary = "an OTLP request larger than Pyroscope reads",
    .explanation =
        "The limit is pyroscope.body-bytes, 256 MiB uncompressed. A request with more frames than "
        "that in its samples is flagged too: Pyroscope writes each one out, and the result is far "
        "past its rate limit.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_LIMITS,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "Pyroscope refuses the request",
        .fix = PL_BY_HAND("have the exporter send smaller batches"),
    }},
};
