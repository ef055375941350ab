#include "rules/strings/evidence/lost_strings.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (data->strings.count > 1 || data->state[PL_STRINGS].is_missing || !pl_is_blank(data, 0))
        return;
    PL_EACH_ROW (profile, data->profiles) {
        pl_span types = data->profiles.sample_types[profile];
        if (types.count == 0)
            continue;
        if (pl_flag_lost_strings(check, profile, pl_at(PL_SAMPLE_TYPE_NAME, types.start)))
            pl_say(
                check,
                "the strings were lost: the table holds only \"\", and no sample type has a name");
        pl_count_as(check, types.count);
    }
}

/* clang-format off */
const pl_rule pl_rule_strings_lost = {
    .id = "strings/lost",
    .origin = PROFLINT_SPEC,
    .summary = "a profile whose strings were never written",
    .explanation =
        "A faulty Go runtime skipped the strings of a profile with no samples, so its empty delta "
        "profiles came out with blank sample types (golang/go#64566).\n\n"
        "The types come back from --kind, from --reference, or from the shape of the header, "
        "since only Go is known to do this. With no samples and no period type, two types and a "
        "period of 1 are a mutex or block profile, and four types a heap or allocs profile; each "
        "pair has the same types. One type could be several things, so it is not guessed.\n\n"
        "Mapping names and build ids come only from a reference, which may be any kind of profile "
        "of the same program. Mappings are matched by size, offset and order, since load "
        "addresses differ between runs.",
    .stage = PL_STAGE_STRINGS,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {
        [PL_STRINGS_RESTORABLE] = {
            .when = "the evidence admits one set of types",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .effect = "nothing has a name, and go tool pprof refuses the file if it has several "
                      "types",
            .fix = PL_INFERRED(pl_fix_lost_strings,
                               "restore the sample types, the period type and, from a reference, "
                               "the mappings' names"),
        },
        [PL_STRINGS_UNDECIDED] = {
            .when = "it admits several, or none",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = "nothing has a name, and go tool pprof refuses the file if it has several "
                      "types",
            .fix = PL_ASK_FOR_TYPES,
        },
    },
};
