#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (data->samples.count == 0 && pl_flag(check, 0, PL_NOWHERE))
        pl_say(check, "a request without samples is not passed on");
}

/* clang-format off */
const pl_rule pl_rule_otel_no_samples = {
    .id = "otel/no-samples",
    .origin = PROFLINT_CONSUMER,
    .summary = "a request without a single sample",
    .explanation =
        "The Collector's receiver counts the samples of a request, and stops there if there are "
        "none. No value is lost, but an original payload that came without samples is.",
    .target = PL_OTEL,
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_SAMPLES),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .traits = PL_REMARKS,
        .effect = "the Collector answers with success, and no exporter sees the request",
    }},
};
