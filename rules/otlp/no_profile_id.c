#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (profile, data->profiles)
        if (data->profiles.id[profile].size == 0 &&
            pl_flag(check, 0, pl_at(PL_PROFILE_ID, profile)))
            pl_say(check, "the profile has no id");
}

/* clang-format off */
const pl_rule pl_rule_otlp_no_profile_id = {
    .id = "otlp/no-profile-id",
    .origin = PROFLINT_SPEC,
    .summary = "a profile without an id",
    .explanation =
        "The id is required up to layout 1.7 and optional after, and most producers leave it out.",
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "a backend cannot tell a repeated upload from a new one",
    }},
};
