#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (profile, data->profiles) {
        pl_span type = data->profiles.period_type[profile];
        int64_t period = data->profiles.period[profile];
        if (type.count == 0 || pl_is_blank(data, data->period_types.name[type.start])) {
            if (pl_flag(check, 0, pl_at(PL_PROFILE_PERIOD_TYPE, profile)))
                pl_say(check, "the profile has no period type%s",
                       period == 0 ? " and no period" : "");
        } else if (period <= 0 && pl_flag(check, 0, pl_at(PL_PROFILE_PERIOD, profile))) {
            pl_say(check, "the period is %" PRId64, period);
        }
    }
}

/* clang-format off */
const pl_rule pl_rule_time_no_period = {
    .id = "time/no-period",
    .origin = PROFLINT_CONSUMER,
    .summary = "a profile without a period or a period type",
    .explanation =
        "The period says how much lies between two samples. It is only informative in a pprof, "
        "whose values are already scaled, but backends make the period type part of a profile's "
        "name.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "the sampling rate is unknown, and Pyroscope can fail without a period type",
    }},
};
