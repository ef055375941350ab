#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_locations *locations = &data->locations;
    bool *needs_symbols = PL_NEW(check->scratch, bool, data->mappings.count);
    PL_EACH_ENTRY (row, *locations)
        if (locations->lines[row].count == 0 && locations->address[row] != 0)
            needs_symbols[pl_row_of(locations->mapping[row])] = true;

    PL_EACH_ENTRY (row, data->mappings)
        if (needs_symbols[row] && pl_is_blank(data, data->mappings.build_id[row]) &&
            pl_flag(check, 0, pl_at(PL_MAPPING_BUILD_ID, row)))
            pl_say(check, "the mapping has addresses to symbolize, but no build id");
}

/* clang-format off */
const pl_rule pl_rule_mapping_no_build_id = {
    .id = "mapping/no-build-id",
    .origin = PROFLINT_SPEC,
    .summary = "an unsymbolized mapping without a build id",
    .explanation =
        "The build id is how a symbol server finds the binary, and how a symbolizer knows that a "
        "local file is the right build.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_MAPPINGS) | PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "the binary can be found only by its path, and a wrong build goes unnoticed",
    }},
};
