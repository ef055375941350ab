#include "repair/edit.h"
#include "rules/dates.h"

static const struct {
    int64_t tick; /* in nanoseconds */
    const char *name;
} units[] = {
    {PL_SECOND, "seconds"},
    {PL_SECOND / 1000, "milliseconds"},
    {PL_SECOND / 1000000, "microseconds"},
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (profile, data->profiles) {
        int64_t time = data->profiles.time[profile];
        for (size_t i = 0; i < PL_COUNT_OF(units); i++)
            if (pl_is_date(time, units[i].tick) &&
                pl_flag_hint(check, 0, pl_at(PL_PROFILE_TIME, profile), (uint64_t)units[i].tick))
                pl_say(check, "the time %" PRId64 " is a plausible date only in %s", time,
                       units[i].name);
    }
}

static void scale(pl_editor *edit, pl_hit hit)
{
    int64_t tick = (int64_t)hit.hint;
    int64_t *time = &edit->data->profiles.time[hit.place.row];
    int64_t *duration = &edit->data->profiles.duration[hit.place.row];
    /* An end time in the same unit goes along, for time/bad-duration to recognise. */
    if (*duration >= *time && *duration - *time <= PL_DAY / 24 / tick)
        *duration *= tick;
    *time *= tick;
}

/* clang-format off */
const pl_rule pl_rule_time_wrong_unit = {
    .id = "time/wrong-unit",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a time in seconds, milliseconds or microseconds",
    .explanation =
        "The time counts nanoseconds since 1970. A number that falls in the years 2000 to 2049 in "
        "another unit is taken to be in that unit. The duration is left alone: producers get one "
        "wrong without the other, and no duration is implausible enough to tell. The exception is "
        "one within an hour after the time, in the same unit, which is the end time.",
    .stage = PL_STAGE_SCALES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "the profile is dated January 1970, so backends refuse it as too old or file it "
                  "there",
        .fix = PL_INFERRED(scale, "convert it to nanoseconds"),
    }},
};
