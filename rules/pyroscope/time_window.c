#include "rules/pyroscope_view.h"

enum {
    NANOSECONDS_A_MILLISECOND = 1000000,
    MILLISECONDS_A_SECOND = 1000,
};

/* Pyroscope compares milliseconds, and both ends of its window are outside it. */
static void check_dataset(pl_check *check, const pl_dataset *data)
{
    int64_t now = check->settings->audience.now / NANOSECONDS_A_MILLISECOND;
    PL_EACH_ROW (profile, data->profiles) {
        int64_t time = data->profiles.time[profile];
        if (check->settings->audience.now == 0 || time <= 0 ||
            pl_is_time_replaced(check->settings->upload, time) ||
            !pl_pyroscope_reads(data, profile))
            continue;
        int64_t lead = time / NANOSECONDS_A_MILLISECOND - now;
        const char *name = lead > 0 ? "lead-seconds" : "age-seconds";
        uint64_t seconds = pl_magnitude(lead) / MILLISECONDS_A_SECOND;
        uint64_t limit = pl_pyroscope_limit(check, name);
        if (seconds >= limit && pl_flag(check, 0, pl_at(PL_PROFILE_TIME, profile)))
            pl_say(check, "the profile is %" PRIu64 " s %s, and pyroscope.%s is %" PRIu64, seconds,
                   lead > 0 ? "ahead of the clock" : "old", name, limit);
    }
}

/* clang-format off */
const pl_rule pl_rule_pyroscope_time_window = {
    .id = "pyroscope/time-window",
    .origin = PROFLINT_CONSUMER,
    .summary = "a profile too old or too new for Pyroscope",
    .explanation =
        "A profile must be younger than pyroscope.age-seconds, an hour, and less than "
        "pyroscope.lead-seconds ahead, ten minutes. One without a time gets that of its upload. "
        "The rule runs only with --now.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_LIMITS,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "Pyroscope refuses the upload: \"outside of ingestion window\"",
        .fix = PL_BY_HAND("check the producer's clock, or widen the server's window"),
    }},
};
