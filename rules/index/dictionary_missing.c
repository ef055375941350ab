#include "rules/references.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    bool has_tables = data->locations.count > 1 || data->functions.count > 1 ||
                      data->mappings.count > 1 || !data->state[PL_STRINGS].is_missing;
    if (has_tables || (data->samples.count == 0 && !pl_has_bad_reference(data, PL_STRINGS, false)))
        return;
    if (pl_flag(check, 0,
                data->roots.count > 0 ? pl_at(PL_ROOT_DICTIONARY, 0) : pl_at_row(PL_PROFILES, 0)))
        pl_say(check,
               "there are profiles, but no dictionary: every name, frame and attribute is gone");
    pl_doubt(check, PL_ALL_TABLES);
}

/* clang-format off */
const pl_rule pl_rule_index_dictionary_missing = {
    .id = "index/dictionary-missing",
    .origin = PROFLINT_SPEC,
    .summary = "OTLP profiles without their tables",
    .explanation =
        "From layout 1.6 the tables stand beside the profiles, and a processor that copies only "
        "the resources leaves them behind. Layout 1.6's export request has no field for them at "
        "all. The samples are then bare numbers.",
    .stage = PL_STAGE_STRINGS,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .fix = PL_BY_HAND("have each stage of the pipeline pass the dictionary on"),
    }},
};
