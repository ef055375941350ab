#include "model/attribute.h"
#include "repair/edit.h"

static void check_list(pl_check *check, pl_column column, pl_span list)
{
    const pl_dataset *data = check->data;
    const pl_ref *attributes = pl_refs(data, column);
    uint32_t blanks = 0;
    PL_EACH_ITEM (row, list) {
        pl_ref attribute = attributes[row];
        if (pl_is_broken(attribute) || !pl_is_blank(data, data->attributes.key[attribute]) ||
            blanks++ == 0)
            continue;
        if (pl_flag(check, 0, pl_at(column, row)))
            pl_say(check, "the list has a second attribute without a key");
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const pl_column columns[] = {PL_HEADER_LABEL_ATTRIBUTE, PL_LABEL_ATTRIBUTE};
    for (const pl_column *column = columns; column < columns + PL_COUNT_OF(columns); column++) {
        PL_EACH_REFERRER (owner, data, pl_columns[*column].table) {
            const pl_span *lists = pl_spans(data, owner);
            for (uint32_t row = 0; row < pl_cell_count(data, owner); row++)
                if (lists[row].count > 1)
                    check_list(check, *column, lists[row]);
        }
    }
}

/* One that has a value is named as label/empty-key does it, unless that has run. */
static void drop_or_name(pl_editor *edit, pl_hit hit)
{
    pl_ref attribute = pl_refs(edit->data, hit.place.column)[hit.place.row];
    if (pl_is_blank_row(edit->data, PL_ATTRIBUTES, attribute))
        pl_drop_row(edit, hit.place.table, hit.place.row);
    else
        pl_set_text(edit, pl_at(PL_ATTRIBUTE_KEY, attribute), pl_str_of("unnamed"));
}

/* clang-format off */
const pl_rule pl_rule_profcheck_repeated_blank_key = {
    .id = "profcheck/repeated-blank-key",
    .origin = PROFLINT_CONSUMER,
    .summary = "two attributes without a key in one list",
    .explanation =
        "To profcheck the empty key is a key like any other, and attribute 0 has it too. Other "
        "repeated keys are label/duplicate-key's.",
    .target = PL_PROFCHECK,
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_ATTRIBUTES),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "profcheck fails the file: \"duplicate key\"",
        .fix = PL_SAFE(drop_or_name, "drop the reference or, if there is a value, give it a key"),
    }},
};
