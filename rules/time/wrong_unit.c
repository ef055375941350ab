#include "model/upload.h"
#include "repair/edit.h"
#include "rules/time/evidence/dates.h"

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
        if (pl_is_time_replaced(check->settings->upload, time))
            continue;
        for (size_t i = 0; i < PL_COUNT_OF(units); i++)
            if (pl_is_date(time, units[i].tick) &&
                pl_flag_hint(check, 0, pl_at(PL_PROFILE_TIME, profile), (uint64_t)units[i].tick))
                pl_say(check, "the time %" PRId64 " is a plausible date only in %s", time,
                       units[i].name);
    }
}

/* Scales the timestamps that are in the same unit. Returns whether there were any, all within the
 * profile's window as it was, which shows that the duration is in that unit too. */
static bool scale_timestamps(pl_dataset *data, uint32_t profile, int64_t tick)
{
    uint64_t time = (uint64_t)data->profiles.time[profile];
    int64_t duration = data->profiles.duration[profile];
    bool has_any = false;
    bool all_fit = duration > 0 && duration <= PL_DAY / 24 / tick;
    PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
        PL_EACH_ITEM (row, data->samples.timestamps[sample]) {
            int64_t *timestamp = &data->timestamps.value[row];
            if (!pl_is_date(*timestamp, tick))
                continue;
            has_any = true;
            all_fit &= (uint64_t)*timestamp - time <= (uint64_t)duration;
            *timestamp *= tick;
        }
    }
    return has_any && all_fit;
}

static void scale(pl_editor *edit, pl_hit hit)
{
    int64_t tick = (int64_t)hit.hint;
    int64_t *time = &edit->data->profiles.time[hit.place.row];
    int64_t *duration = &edit->data->profiles.duration[hit.place.row];
    bool fits_timestamps = scale_timestamps(edit->data, hit.place.row, tick);
    /* An end time in the same unit goes along, for time/bad-duration to recognise. */
    if (fits_timestamps || (*duration >= *time && *duration - *time <= PL_DAY / 24 / tick))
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
        "one within an hour after the time, in the same unit, which is the end time. Timestamps "
        "in that unit are converted too, and with them a duration of up to an hour that holds "
        "them all.",
    .stage = PL_STAGE_SCALES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "the profile is dated January 1970, so backends refuse it as too old or file it "
                  "there",
        .fix = PL_INFERRED(scale, "convert it to nanoseconds"),
    }},
};
