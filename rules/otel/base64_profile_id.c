#include "rules/json_ids.h"
#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const char *const keys[] = {"profileId", "profile_id", NULL};
    uint32_t first = 0;
    while (first < data->profiles.count && data->profiles.id[first].size == 0)
        first++;
    uint64_t count =
        first < data->profiles.count ? pl_count_base64_ids(check->document->text, keys) : 0;
    if (count == 0)
        return;
    if (pl_flag(check, 0, pl_at(PL_PROFILE_ID, first)))
        pl_say(check, "a profile id is in base64");
    pl_count_as(check, count);
}

/* clang-format off */
const pl_rule pl_rule_otel_base64_profile_id = {
    .id = "otel/base64-profile-id",
    .origin = PROFLINT_CONSUMER,
    .summary = "a profile id that JSON has in base64",
    .explanation =
        "The specification names only trace and span ids as hex, so by its text a profile id is "
        "base64 like other bytes. The Collector writes hex, and reads nothing else.",
    .target = PL_OTEL,
    .stage = PL_STAGE_INPUT,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "the Collector refuses the request: \"length mismatch\"",
        .fix = PL_SAFE(NULL, "write it in hex"),
    }},
};
