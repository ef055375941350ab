#include "model/attribute.h"
#include "validate/check.h"

enum {
    UNSYMBOLIZED,
    REQUIRED,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_locations *locations = &data->locations;
    bool *needs_symbols = PL_NEW(check->scratch, bool, data->mappings.count);
    PL_EACH_ENTRY (row, *locations)
        if (locations->lines[row].count == 0 && locations->address[row] != 0)
            needs_symbols[pl_row_of(locations->mapping[row])] = true;

    bool is_attribute = !pl_has(data, PL_MAPPING_BUILD_ID);
    PL_EACH_ENTRY (row, data->mappings) {
        if (!pl_is_blank(data, data->mappings.build_id[row]) ||
            pl_find_label(data, data->mappings.labels[row], PL_KEY_BUILD_ID) != PL_NO_ROW)
            continue;
        pl_place place = pl_at(is_attribute ? PL_MAPPING_LABELS : PL_MAPPING_BUILD_ID, row);
        if (needs_symbols[row]) {
            if (pl_flag(check, UNSYMBOLIZED, place))
                pl_say(check, "the mapping has addresses to symbolize, but no build id");
        } else if (is_attribute && !pl_is_blank_row(data, PL_MAPPINGS, row) &&
                   pl_flag(check, REQUIRED, place)) {
            pl_say(check, "the mapping has no build id");
        }
    }
}

/* clang-format off */
const pl_rule pl_rule_mapping_no_build_id = {
    .id = "mapping/no-build-id",
    .origin = PROFLINT_SPEC,
    .summary = "a mapping without a build id",
    .explanation =
        "The build id is how a symbol server finds the binary, and how a symbolizer knows that a "
        "local file is the right build.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_MAPPINGS) | PL_TABLE_BIT(PL_STRINGS),
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [UNSYMBOLIZED] = {
            .when = "it has addresses without lines",
            .severity = PROFLINT_NOTE,
            .effect = "the binary can be found only by its path, and a wrong build goes unnoticed",
        },
        [REQUIRED] = {
            .when = "it is OTLP's, which asks every mapping for one",
            .severity = PROFLINT_NOTE,
            .effect = "a backend cannot tell this build of the binary from another",
        },
    },
};
