#include "rules/strings/evidence/lost_strings.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (!data->state[PL_STRINGS].is_missing)
        return;
    PL_EACH_ROW (profile, data->profiles)
        if (pl_flag_lost_strings(check, profile, pl_at_row(PL_PROFILES, profile)))
            pl_say(check, "there is no string table");
}

/* clang-format off */
const pl_rule pl_rule_strings_table_missing = {
    .id = "strings/table-missing",
    .origin = PROFLINT_SPEC,
    .summary = "a profile without a string table",
    .explanation =
        "Every name in a profile is a position in its string table, which must at least hold the "
        "empty string. Sample types and mapping names are restored as for strings/lost. Other "
        "names are gone for good, and strings/out-of-range puts placeholders where they are "
        "needed.",
    .stage = PL_STAGE_STRINGS,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {
        [PL_STRINGS_RESTORABLE] = {
            .when = "the evidence admits one set of types",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .fix = PL_INFERRED(pl_fix_lost_strings,
                               "add the table, with the sample types and, from a reference, the "
                               "mappings' names"),
        },
        [PL_STRINGS_UNDECIDED] = {
            .when = "it admits several, or none",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_ASK_FOR_TYPES,
        },
    },
};
