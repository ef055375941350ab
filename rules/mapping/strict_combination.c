#include "validate/check.h"

enum {
    ADDRESS_WITHOUT_MAPPING,
    MAPPING_WITH_LINES,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    /* A trace has no locations of its own, and its importer makes them so. */
    if (check->document->format == PL_FORMAT_PERFETTO)
        return;
    const pl_locations *locations = &data->locations;
    PL_EACH_ENTRY (row, *locations) {
        /* Without lines, either is a warning of another rule or no fault at all. */
        if (locations->lines[row].count == 0)
            continue;
        pl_place place = pl_at_row(PL_LOCATIONS, row);
        if (locations->mapping[row] != PL_UNSET) {
            if (pl_flag(check, MAPPING_WITH_LINES, place))
                pl_say(check, "the location has both a mapping and lines");
        } else if (locations->address[row] != 0 && pl_flag(check, ADDRESS_WITHOUT_MAPPING, place)) {
            pl_say(check, "the location has an address, but no mapping");
        }
    }
}

#define EFFECT "none in any known reader; only the strict reading objects"

/* clang-format off */
const pl_rule pl_rule_mapping_strict_combination = {
    .id = "mapping/strict-combination",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a location that the strictest reading would not allow",
    .explanation =
        "In the discussion of opentelemetry-proto#554, one reading was that a location has either "
        "a mapping, with or without an address, or lines. It was not adopted: any of the three "
        "may be unset, and Go's own profiles have all three. This rule is for producers that want "
        "to meet that reading anyway.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_MAPPINGS),
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [ADDRESS_WITHOUT_MAPPING] = {
            .when = "it has lines and an address, but no mapping",
            .severity = PROFLINT_NOTE,
            .effect = EFFECT,
        },
        [MAPPING_WITH_LINES] = {
            .when = "it has lines and a mapping",
            .severity = PROFLINT_NOTE,
            .effect = EFFECT,
        },
    },
};
