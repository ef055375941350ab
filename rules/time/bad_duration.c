#include "repair/edit.h"
#include "rules/time/evidence/dates.h"

enum {
    END_TIME,
    MEANINGLESS,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (profile, data->profiles) {
        int64_t time = data->profiles.time[profile];
        int64_t duration = data->profiles.duration[profile];
        if (duration >= 0 && !pl_is_date(duration, 1))
            continue;

        bool is_end = pl_is_date(time, 1) && duration > time && duration - time <= 366 * PL_DAY;
        if (pl_flag_hint(check, is_end ? END_TIME : MEANINGLESS,
                         pl_at(PL_PROFILE_DURATION, profile),
                         is_end ? (uint64_t)(duration - time) : 0))
            pl_say(check, "the duration %" PRId64 " is %s", duration,
                   duration < 0 ? "negative"
                   : is_end     ? "really the end time"
                                : "really a date");
    }
}

#define EFFECT "every rate worked out from the duration is wrong"

/* clang-format off */
const pl_rule pl_rule_time_bad_duration = {
    .id = "time/bad-duration",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a duration that is negative, or really a date",
    .explanation =
        "No profile runs for thirty years, so a duration that is a date in the years 2000 to 2049 "
        "is a timestamp in the wrong field. If it lies within a year after the profile's time, it "
        "is the end.",
    .stage = PL_STAGE_CONTENT,
    .check_dataset = check_dataset,
    .cases = {
        [END_TIME] = {
            .when = "it is the end time",
            .severity = PROFLINT_WARNING,
            .effect = EFFECT,
            .fix = PL_INFERRED(pl_fix_by_hint, "use the gap between the two times"),
        },
        [MEANINGLESS] = {
            .when = "otherwise",
            .severity = PROFLINT_WARNING,
            .effect = EFFECT,
            .fix = PL_INFERRED(pl_fix_by_unsetting, "unset it"),
        },
    },
};
