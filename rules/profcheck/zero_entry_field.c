#include "repair/edit.h"

/* It compares entry 0 of the attributes field by field, and of the others as whole messages. */
static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const pl_table tables[] = {PL_MAPPINGS, PL_LOCATIONS, PL_FUNCTIONS, PL_LINKS, PL_STACKS};
    for (const pl_table *table = tables; table < tables + PL_COUNT_OF(tables); table++)
        if (pl_unknown_fields(data, *table, 0).size > 0 && pl_is_blank_row(data, *table, 0) &&
            pl_flag(check, 0, pl_at_row(*table, 0)))
            pl_say(check, "%s 0 has a field that the schema does not define",
                   pl_tables[*table].noun);
}

static void drop_fields(pl_editor *edit, pl_hit hit)
{
    pl_set_unknown_fields(edit->data, hit.place.table, hit.place.row, (pl_str){0});
}

/* clang-format off */
const pl_rule pl_rule_profcheck_zero_entry_field = {
    .id = "profcheck/zero-entry-field",
    .origin = PROFLINT_CONSUMER,
    .summary = "an unknown field in entry 0 of a table",
    .explanation =
        "profcheck compares entry 0 with an empty message, and unknown fields count in that. "
        "Elsewhere it ignores them, and repair carries them over.",
    .target = PL_PROFCHECK,
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "profcheck fails the file: \"must have zero value at index 0\"",
        .fix = PL_SAFE(drop_fields, "drop the unknown fields of that entry"),
    }},
};
