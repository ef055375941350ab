#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (profile, data->profiles) {
        int64_t time = data->profiles.time[profile];
        if (time <= 0 && (data->containers.count == 0 || data->containers.start[0] == 0) &&
            pl_flag(check, 0, pl_at(PL_PROFILE_TIME, profile)))
            pl_say(check, "the profile %s", time == 0 ? "has no time" : "has a time before 1970");
    }
}

/* clang-format off */
const pl_rule pl_rule_time_unset = {
    .id = "time/unset",
    .origin = PROFLINT_CONSUMER,
    .summary = "a profile without a time",
    .explanation =
        "The time is optional, and many producers of files leave it out. A backend needs one to "
        "file the profile.",
    .stage = PL_STAGE_CONTENT,
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "Parca stores the profile under 1970, and Pyroscope under the time of upload",
    }},
};
