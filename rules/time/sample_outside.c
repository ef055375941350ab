#include "repair/edit.h"
#include "rules/time/evidence/dates.h"

enum {
    NO_DURATION,
    OUTSIDE,
    AT_END,
    NO_TIME,
    TOO_NARROW,
    ODD_WINDOW,
};

typedef struct window {
    uint64_t start;
    uint64_t duration;
} window;

/* What a profile's stray timestamps come to, and the window that a fix gives it. */
typedef struct mending {
    uint32_t profile;
    unsigned kind;
    window own;
    window wide;
} mending;

typedef struct extent {
    uint64_t first;
    uint64_t last;
} extent;

static extent extent_of_timestamps(const pl_dataset *data, uint32_t profile)
{
    extent seen = {UINT64_MAX, 0};
    PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
        PL_EACH_ITEM (row, data->samples.timestamps[sample]) {
            seen.first = PL_MIN(seen.first, (uint64_t)data->timestamps.value[row]);
            seen.last = PL_MAX(seen.last, (uint64_t)data->timestamps.value[row]);
        }
    }
    return seen;
}

/* Layout 1.3 may have the times only around the profile. */
static bool is_contained(const pl_dataset *data, uint32_t profile)
{
    return data->containers.count > 0 && data->profiles.time[profile] == 0;
}

static window window_of(const pl_dataset *data, uint32_t profile)
{
    if (!is_contained(data, profile))
        return (window){(uint64_t)data->profiles.time[profile],
                        (uint64_t)data->profiles.duration[profile]};
    uint64_t start = (uint64_t)data->containers.start[0];
    return (window){start, (uint64_t)data->containers.end[0] - start};
}

/* Its end wraps around as it does for a reader, which leaves nothing inside. */
static bool holds(window w, uint64_t time)
{
    return time >= w.start && time < w.start + w.duration;
}

/* The least window that has the timestamps and all that is set of `own`. */
static window widened(window own, extent seen)
{
    uint64_t start = own.start == 0 ? seen.first : PL_MIN(seen.first, own.start);
    uint64_t end = own.start == 0 ? start + own.duration : own.start + PL_MAX(own.duration, 1);
    return (window){start, PL_MAX(seen.last + 1, end) - start};
}

static bool is_odd(window own)
{
    return (own.start != 0 && !pl_is_date((int64_t)own.start, 1)) ||
           own.duration > (uint64_t)(366 * PL_DAY);
}

static unsigned explain(const pl_check *check, const mending *m, extent seen)
{
    if (is_odd(m->own))
        return ODD_WINDOW;
    if (is_contained(check->data, m->profile) || !pl_is_date((int64_t)m->wide.start, 1) ||
        !pl_is_date((int64_t)seen.last, 1))
        return OUTSIDE;
    if (m->own.start == 0 && m->own.duration != 0 && seen.last - seen.first <= m->own.duration)
        return NO_TIME;
    if (m->wide.duration - m->own.duration - 1 > (uint64_t)PL_DAY / 24)
        return OUTSIDE;
    if (m->own.duration == 0)
        return NO_DURATION;
    pl_target_set minding = pl_targets_minding(check->settings->audience.catalogue,
                                               check->readership.readers, check->stance.rule);
    return minding ? TOO_NARROW : OUTSIDE;
}

static void describe(pl_check *check, window own, uint64_t time)
{
    bool is_end = time == own.start + own.duration;
    const char *side = is_end ? "just at the end of" : time < own.start ? "before" : "after";
    if (own.duration == 0 && !is_end)
        pl_say(check,
               "the timestamp %" PRIu64 " lies %s the profile's time %" PRIu64
               ", and it has no duration",
               time, side, own.start);
    else
        pl_say(check,
               "the timestamp %" PRIu64 " lies %s the profile's %" PRIu64
               " nanoseconds from %" PRIu64,
               time, side, own.duration, own.start);
}

static void check_profile(pl_check *check, const pl_dataset *data, uint32_t profile)
{
    window own = window_of(data, profile);
    if (is_odd(own) && !pl_wants(check, ODD_WINDOW))
        return;
    extent seen = extent_of_timestamps(data, profile);
    if (seen.first > seen.last || (holds(own, seen.first) && holds(own, seen.last)))
        return;

    mending *m = PL_NEW(check->scratch, mending, 1);
    *m = (mending){.profile = profile, .own = own, .wide = widened(own, seen)};
    m->kind = explain(check, m, seen);
    PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
        PL_EACH_ITEM (row, data->samples.timestamps[sample]) {
            uint64_t time = (uint64_t)data->timestamps.value[row];
            bool is_end = time >= own.start && time == own.start + own.duration;
            if (!holds(own, time) && pl_flag_hint(check, is_end ? AT_END : m->kind,
                                                  pl_at(PL_TIMESTAMP, row), (uintptr_t)m))
                describe(check, own, time);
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
    const mending *m = pl_hinted_object(hit);
    edit->data->profiles.time[m->profile] = (int64_t)m->wide.start;
    edit->data->profiles.duration[m->profile] = (int64_t)m->wide.duration;
}

/* It yields to widen(), whichever comes first. */
static void include_end(pl_editor *edit, pl_hit hit)
{
    const mending *m = pl_hinted_object(hit);
    pl_dataset *data = edit->data;
    window now = window_of(data, m->profile);
    if (now.start != m->own.start || now.duration != m->own.duration)
        return;
    int64_t *end = is_contained(data, m->profile) ? &data->containers.end[0]
                                                  : &data->profiles.duration[m->profile];
    *end = (int64_t)((uint64_t)*end + 1);
}

#define EFFECT "Parca and profcheck refuse the payload"

/* clang-format off */
const pl_rule pl_rule_time_sample_outside = {
    .id = "time/sample-outside",
    .origin = PROFLINT_SPEC,
    .summary = "a timestamp outside its profile's window",
    .explanation =
        "The window runs from the profile's time for its duration, without the very end. "
        "Producers that take the last timestamp for the end are common, so that is a note.\n\n"
        "Every rate changes with the duration, so one that is set is widened only for a target "
        "that would refuse the payload, and only with --lossy. That changes no value, and counts "
        "for nothing against --max-loss.",
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_SAMPLES),
    .check_dataset = check_dataset,
    .cases = {
        [NO_DURATION] = {
            .when = "the duration is unset, and all timestamps lie within an hour",
            .severity = PROFLINT_WARNING,
            .effect = EFFECT,
            .fix = PL_INFERRED(widen, "set the window to that of the timestamps"),
        },
        [OUTSIDE] = {
            .when = "it lies outside a window that is set, or far from the others",
            .severity = PROFLINT_WARNING,
            .effect = EFFECT,
        },
        [AT_END] = {
            .when = "it is exactly the end",
            .severity = PROFLINT_NOTE,
            .effect = "profcheck refuses the payload",
            .fix = PL_INFERRED(include_end, "add a nanosecond to the duration"),
        },
        [NO_TIME] = {
            .when = "the time is unset, and the duration would hold all timestamps",
            .severity = PROFLINT_WARNING,
            .effect = EFFECT,
            .fix = PL_INFERRED(widen, "start the window at the first timestamp"),
        },
        [TOO_NARROW] = {
            .when = "a chosen target refuses it, and at most an hour more would hold them all",
            .severity = PROFLINT_ERROR,
            .effect = EFFECT,
            .fix = PL_LOSSY(widen, "widen the window to the timestamps, which lowers every rate"),
        },
        [ODD_WINDOW] = {
            .when = "the profile's time is no date, or its duration is over a year",
            .severity = PROFLINT_NOTE,
            .effect = EFFECT,
        },
    },
};
