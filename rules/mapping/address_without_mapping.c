#include "repair/edit.h"
#include "rules/mapping/evidence/address_space.h"

enum {
    HELD,
    NOT_HELD,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_locations *locations = &data->locations;
    pl_address_space space = {.data = data, .arena = check->scratch};
    PL_EACH_UNSET (row, locations->mapping, locations->count) {
        if (locations->address[row] == 0 || locations->lines[row].count > 0)
            continue;
        pl_ref holder = pl_sole_holder(&space, locations->address[row]);
        if (pl_flag_hint(check, holder != PL_UNSET ? HELD : NOT_HELD,
                         pl_at(PL_LOCATION_MAPPING, row), holder))
            pl_say(check, "the location has an address, but no line and no mapping");
    }
}

#define EFFECT "the frame shows as unknown, and nothing says which binary could name it"

/* clang-format off */
const pl_rule pl_rule_mapping_address_without_mapping = {
    .id = "mapping/address-without-mapping",
    .origin = PROFLINT_SPEC,
    .summary = "an unsymbolized address without a mapping",
    .explanation =
        "A location that has lines needs neither address nor mapping. One without lines needs "
        "both, or it can never be given a name.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_MAPPINGS) | PL_TABLE_BIT(PL_LOCATIONS),
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [HELD] = {
            .when = "exactly one mapping holds the address",
            .severity = PROFLINT_WARNING,
            .effect = EFFECT,
            .fix = PL_INFERRED(pl_fix_by_hint, "name the mapping that holds the address"),
        },
        [NOT_HELD] = {
            .when = "none does, or several do",
            .severity = PROFLINT_WARNING,
            .effect = EFFECT,
            .fix = PL_BY_HAND("have the producer record the process's mappings"),
        },
    },
};
