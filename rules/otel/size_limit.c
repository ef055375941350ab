#include "rules/oversize.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    pl_check_size(check, pl_limit_of(check->settings, PL_OTEL, "body-bytes"));
}

/* clang-format off */
const pl_rule pl_rule_otel_size_limit = {
    .id = "otel/size-limit",
    .origin = PROFLINT_CONSUMER,
    .summary = "a request larger than the Collector takes",
    .explanation =
        "Over HTTP the receiver takes otel.body-bytes, 20 MiB, and counts them after unpacking. "
        "Over gRPC its default is 4 MiB: for that, give --target-limit otel.body-bytes=4194304.",
    .target = PL_OTEL,
    .stage = PL_STAGE_LIMITS,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {PL_OVERSIZE_CASES("the Collector refuses the request: \"request body too large\"")},
};
