#include "model/equal.h"
#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_attributes *attributes = &data->attributes;
    if (attributes->count < 3)
        return;
    pl_equality equality = {.data = data, .arena = check->scratch};
    const uint32_t *strings = pl_first_equal(&equality, PL_STRINGS);

    pl_ref *unit_of_key = PL_NEW(check->scratch, pl_ref, data->strings.count);
    PL_EACH_ENTRY (row, *attributes) {
        if (pl_text(data, attributes->unit[row]).size == 0 || pl_is_broken(attributes->key[row]))
            continue;
        pl_ref unit = strings[attributes->unit[row]];
        pl_ref *first = &unit_of_key[strings[attributes->key[row]]];
        if (*first == PL_UNSET)
            *first = unit;
        if (*first != unit && pl_flag(check, 0, pl_at(PL_ATTRIBUTE_UNIT, row)))
            pl_say(check, "the label \"%s\" is in \"%s\" here, and in \"%s\" before",
                   pl_quote(check, attributes->key[row]), pl_quote(check, unit),
                   pl_quote(check, *first));
    }
}

/* clang-format off */
const pl_rule pl_rule_label_mixed_units = {
    .id = "label/mixed-units",
    .origin = PROFLINT_SPEC,
    .summary = "a numeric label in more than one unit",
    .explanation =
        "A key should keep one unit throughout a profile. A label that gives no unit agrees with "
        "any.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "pprof reads every value in the first unit",
    }},
};
