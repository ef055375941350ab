#include "rules/known_types.h"

enum {
    RESTORABLE,
    UNDECIDED,
    RESTORABLE_AND_REFUSED,
    UNDECIDED_AND_REFUSED,
};

static void check_profile(pl_check *check, const pl_dataset *data, uint32_t profile)
{
    const pl_value_types *types = &data->sample_types;
    pl_span rows = data->profiles.sample_types[profile];
    pl_place first = PL_NOWHERE;
    uint32_t blanks = 0;
    uint32_t nameless = 0;
    PL_EACH_ITEM (row, rows) {
        bool has_no_name = pl_is_blank(data, types->name[row]);
        nameless += has_no_name;
        if ((has_no_name || pl_is_blank(data, types->unit[row])) && blanks++ == 0)
            first = pl_at(has_no_name ? PL_SAMPLE_TYPE_NAME : PL_SAMPLE_TYPE_UNIT, row);
    }
    if (blanks == 0)
        return;

    pl_known_types given = pl_given_types(check->settings, check->scratch);
    bool fits = pl_types_fit(data, profile, given);
    for (uint32_t i = 0; fits && i < given.count; i++)
        fits = given.types[i].unit.size > 0;
    unsigned kind = fits ? RESTORABLE : UNDECIDED;
    if (pl_follows(data, PL_READ_BY_PPROF) && nameless > 1 && nameless == rows.count)
        kind = fits ? RESTORABLE_AND_REFUSED : UNDECIDED_AND_REFUSED;

    if (pl_flag_hint(check, kind, first, profile)) {
        pl_say(check, "a sample type has no %s",
               first.column == PL_SAMPLE_TYPE_NAME ? "name" : "unit");
        if (fits)
            pl_suggest(check, "restore %s, and a period type that is missing, from %s",
                       pl_list_types(given, check->scratch), given.source);
        else
            pl_ask_for_types(check, rows.count);
    }
    pl_count_as(check, blanks);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (profile, data->profiles)
        check_profile(check, data, profile);
}

/* clang-format off */
const pl_rule pl_rule_strings_blank_sample_type = {
    .id = "strings/blank-sample-type",
    .origin = PROFLINT_CONSUMER,
    .summary = "a sample type without a name or a unit",
    .explanation =
        "The profile has other strings, so nothing in it says what this one was. --kind or "
        "--reference can, if its types are as many as the profile's and agree with every name and "
        "unit that is there.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_SAMPLE_TYPES),
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [RESTORABLE] = {
            .when = "--kind or --reference fits",
            .severity = PROFLINT_WARNING,
            .effect = "nothing says what the values measure, and backends cannot file them",
            .fix = PL_INFERRED(pl_fix_by_given_types, "restore the types"),
        },
        [UNDECIDED] = {
            .when = "neither does",
            .severity = PROFLINT_WARNING,
            .effect = "nothing says what the values measure, and backends cannot file them",
            .fix = PL_ASK_FOR_TYPES,
        },
        [RESTORABLE_AND_REFUSED] = {
            .when = "several types are all nameless, and an option fits",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_INFERRED(pl_fix_by_given_types, "restore the types"),
        },
        [UNDECIDED_AND_REFUSED] = {
            .when = "several types are all nameless, and no option fits",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_ASK_FOR_TYPES,
        },
    },
};
