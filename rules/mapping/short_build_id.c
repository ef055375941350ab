#include "repair/edit.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ENTRY (row, data->mappings)
        if (pl_text(data, data->mappings.build_id[row]).size == 1 &&
            pl_flag(check, 0, pl_at(PL_MAPPING_BUILD_ID, row)))
            pl_say(check, "the build id \"%s\" has only one byte",
                   pl_quote(check, data->mappings.build_id[row]));
}

/* clang-format off */
const pl_rule pl_rule_mapping_short_build_id = {
    .id = "mapping/short-build-id",
    .origin = PROFLINT_CONSUMER,
    .summary = "a build id of one byte",
    .explanation =
        "To look for a binary, go tool pprof splits its build id after the second byte, and panics "
        "if there is only one. It does so with -symbolize=none too. An id that short is a "
        "placeholder, and identifies no build.",
    .is_pprof_only = true,
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_MAPPINGS) | PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = "go tool pprof crashes",
        .fix = PL_INFERRED(pl_fix_by_unsetting, "take it for a placeholder, and unset it"),
    }},
};
