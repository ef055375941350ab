#include "repair/edit.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_attributes *attributes = &data->attributes;
    if (!pl_has(data, PL_ATTRIBUTE_TEXT))
        return;
    PL_EACH_ENTRY (row, *attributes)
        if (attributes->text[row] != PL_UNSET && attributes->number[row] != 0 &&
            pl_flag(check, 0, pl_at(PL_ATTRIBUTE_NUMBER, row)))
            pl_say(check, "the label \"%s\" has both a string and a number",
                   pl_quote(check, attributes->key[row]));
}

static void keep_the_string(pl_editor *edit, pl_hit hit)
{
    edit->data->attributes.number[hit.place.row] = 0;
    edit->data->attributes.unit[hit.place.row] = PL_UNSET;
    pl_lose_through(edit, PL_ATTRIBUTES, hit.place.row);
}

/* clang-format off */
const pl_rule pl_rule_label_string_and_number = {
    .id = "label/string-and-number",
    .origin = PROFLINT_SPEC,
    .summary = "a label with both a string and a number",
    .explanation =
        "A label has one value. The fix keeps the string, as pprof does. The totals stay, but the "
        "samples have changed, so their weight counts against --max-loss.",
    .stage = PL_STAGE_CONTENT,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "pprof reads the string and drops the number",
        .fix = PL_LOSSY(keep_the_string, "keep the string"),
    }},
};
