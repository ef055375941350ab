#include "repair/edit.h"
#include "rules/dates.h"

enum {
    NO_DURATION,
    OUTSIDE,
    AT_END,
};

typedef struct window {
    uint64_t first;
    uint64_t last;
} window;

static window window_of_timestamps(const pl_dataset *data, uint32_t profile)
{
    window seen = {UINT64_MAX, 0};
    PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
        PL_EACH_ITEM (row, data->samples.timestamps[sample]) {
            seen.first = PL_MIN(seen.first, (uint64_t)data->timestamps.value[row]);
            seen.last = PL_MAX(seen.last, (uint64_t)data->timestamps.value[row]);
        }
    }
    return seen;
}

/* The window that would hold the timestamps and the profile's own time. */
static window widened(const pl_dataset *data, uint32_t profile)
{
    window seen = window_of_timestamps(data, profile);
    uint64_t time = (uint64_t)data->profiles.time[profile];
    return time == 0 ? seen : (window){PL_MIN(seen.first, time), PL_MAX(seen.last, time)};
}

static void check_profile(pl_check *check, const pl_dataset *data, uint32_t profile)
{
    bool is_contained = data->containers.count > 0 && data->profiles.time[profile] == 0;
    uint64_t start =
        (uint64_t)(is_contained ? data->containers.start[0] : data->profiles.time[profile]);
    uint64_t duration = is_contained ? (uint64_t)data->containers.end[0] - start
                                     : (uint64_t)data->profiles.duration[profile];
    /* A time or duration that is wrong in itself is another rule's. */
    if ((start != 0 && !pl_is_date((int64_t)start, 1)) || duration > (uint64_t)(366 * PL_DAY))
        return;
    window seen = window_of_timestamps(data, profile);
    if (seen.first > seen.last || (seen.first >= start && seen.last - start < duration))
        return;

    window wide = widened(data, profile);
    bool can_widen = duration == 0 && !is_contained && pl_is_date((int64_t)wide.first, 1) &&
                     wide.last - wide.first <= (uint64_t)PL_DAY / 24;
    PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
        PL_EACH_ITEM (row, data->samples.timestamps[sample]) {
            uint64_t time = (uint64_t)data->timestamps.value[row];
            if (time - start < duration)
                continue;
            unsigned kind = time - start == duration ? AT_END : can_widen ? NO_DURATION : OUTSIDE;
            if (!pl_flag_hint(check, kind, pl_at(PL_TIMESTAMP, row), profile))
                continue;
            const char *side = kind == AT_END ? "just at the end of"
                               : time < start ? "before"
                                              : "after";
            if (duration == 0 && kind != AT_END)
                pl_say(check,
                       "the timestamp %" PRIu64 " lies %s the profile's time %" PRIu64
                       ", and it has no duration",
                       time, side, start);
            else
                pl_say(check,
                       "the timestamp %" PRIu64 " lies %s the profile's %" PRIu64
                       " nanoseconds from %" PRIu64,
                       time, side, duration, start);
        }
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    for (uint32_t profile = 0; data->timestamps.count > 0 && profile < data->profiles.count;
         profile++)
        check_profile(check, data, profile);
}

static void widen(pl_editor *edit, pl_hit hit)
{
    uint32_t profile = (uint32_t)hit.hint;
    if (edit->data->profiles.duration[profile] != 0)
        return;
    window wide = widened(edit->data, profile);
    edit->data->profiles.time[profile] = (int64_t)wide.first;
    edit->data->profiles.duration[profile] = (int64_t)(wide.last - wide.first + 1);
}

/* clang-format off */
const pl_rule pl_rule_time_sample_outside = {
    .id = "time/sample-outside",
    .origin = PROFLINT_SPEC,
    .summary = "a timestamp outside its profile's window",
    .explanation =
        "The window runs from the profile's time for its duration, without the very end. "
        "Producers that take the last timestamp for the end are common, so that is a note. A "
        "window that is set is never widened, since every rate would change with it.",
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_SAMPLES),
    .check_dataset = check_dataset,
    .cases = {
        [NO_DURATION] = {
            .when = "the duration is unset, and all timestamps lie within an hour",
            .severity = PROFLINT_WARNING,
            .effect = "Parca and profcheck refuse the payload",
            .fix = PL_INFERRED(widen, "set the window to that of the timestamps"),
        },
        [OUTSIDE] = {
            .when = "it lies outside a window that is set, or far from the others",
            .severity = PROFLINT_WARNING,
            .effect = "Parca and profcheck refuse the payload",
        },
        [AT_END] = {
            .when = "it is exactly the end",
            .severity = PROFLINT_NOTE,
            .effect = "profcheck refuses the payload",
        },
    },
};
