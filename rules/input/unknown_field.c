#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_damage(check, 0, PL_DAMAGE_UNKNOWN_FIELD);
}

/* clang-format off */
const pl_rule pl_rule_input_unknown_field = {
    .id = "input/unknown-field",
    .origin = PROFLINT_SPEC,
    .summary = "a field that the schema does not define",
    .explanation =
        "It may be a producer's extension, or from a later schema. Repair carries it over with "
        "the row that it is in. Since it may hold a string index, --compact leaves the string "
        "table of such a file alone.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "pprof ignores the field",
    }},
};
