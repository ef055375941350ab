#include "rules/known_types.h"

enum {
    RESTORABLE,
    UNDECIDED,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (profile, data->profiles) {
        if (data->profiles.sample_types[profile].count > 0)
            continue;
        pl_span samples = data->profiles.samples[profile];
        if (samples.count == 0 && !pl_follows(data, PL_READ_BY_PPROF))
            continue;
        uint32_t columns = samples.count > 0 ? data->samples.values[samples.start].count : 0;
        columns = pl_follows(data, PL_EVENT_VALUES) ? 1 : columns;
        pl_known_types given = pl_given_types(check->settings, check->scratch);
        bool fits = given.source && (samples.count == 0 || given.count == columns);

        if (pl_flag_hint(check, fits ? RESTORABLE : UNDECIDED,
                         pl_at(PL_PROFILE_SAMPLE_TYPES, profile), profile)) {
            pl_say(check, "the profile has no sample type");
            if (fits)
                pl_suggest(check, "add %s, and a period type that is missing, from %s",
                           pl_list_types(given, check->scratch), given.source);
            else
                pl_ask_for_types(check, columns);
        }
        pl_doubt_unless_fixed(check, PL_TABLE_BIT(PL_SAMPLE_TYPES));
    }
}

/* clang-format off */
const pl_rule pl_rule_sample_no_types = {
    .id = "sample/no-types",
    .origin = PROFLINT_SPEC,
    .summary = "a profile without sample types",
    .explanation =
        "Sample types say what the values measure, and even a pprof with no samples needs them. "
        "--kind or --reference can supply them, if they are as many as the samples' values.",
    .stage = PL_STAGE_SCALES,
    .needs = PL_TABLE_BIT(PL_SAMPLE_TYPES),
    .check_dataset = check_dataset,
    .cases = {
        [RESTORABLE] = {
            .when = "--kind or --reference fits",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .fix = PL_INFERRED(pl_fix_by_given_types, "add the types"),
        },
        [UNDECIDED] = {
            .when = "neither does",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_ASK_FOR_TYPES,
        },
    },
};
