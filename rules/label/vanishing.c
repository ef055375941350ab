#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_attributes *attributes = &data->attributes;
    if (!pl_has(data, PL_ATTRIBUTE_TEXT))
        return;
    PL_EACH_ENTRY (row, *attributes)
        if (attributes->text[row] == PL_UNSET && attributes->number[row] == 0 &&
            attributes->unit[row] == PL_UNSET && pl_flag(check, 0, pl_at_row(PL_ATTRIBUTES, row)))
            pl_say(check, "the label \"%s\" has no value", pl_quote(check, attributes->key[row]));
}

/* clang-format off */
const pl_rule pl_rule_label_vanishing = {
    .id = "label/vanishing",
    .origin = PROFLINT_CONSUMER,
    .summary = "a label whose value is empty or 0",
    .explanation =
        "An empty string and a 0 without a unit are both written as a key alone, and cannot be "
        "told apart. A producer that needs the 0 can give it a unit.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_LABELS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "pprof drops the label",
    }},
};
