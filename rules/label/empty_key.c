#include "repair/edit.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_attributes *attributes = &data->attributes;
    pl_column key = pl_has(data, PL_ATTRIBUTE_KEY) ? PL_ATTRIBUTE_KEY : PL_ATTRIBUTE_INLINE_KEY;
    bool is_table = pl_convention_of(data, PL_ATTRIBUTES) != PL_INLINED;
    PL_EACH_ENTRY (row, *attributes) {
        /* A wholly blank entry of a table is a placeholder. */
        if (pl_is_blank(data, attributes->key[row]) && attributes->inline_key[row].size == 0 &&
            !(is_table && pl_is_blank_row(data, PL_ATTRIBUTES, row)) &&
            pl_flag(check, 0, pl_at(key, row)))
            pl_say(check, "the %s has no key", is_table ? "attribute" : "label");
    }
    PL_EACH_ROW (row, data->pairs)
        if (data->pairs.inline_key[row].size == 0 && pl_is_blank(data, data->pairs.key[row]) &&
            pl_flag(check, 0, pl_at(PL_PAIR_INLINE_KEY, row)))
            pl_say(check, "the attribute has no key");
}

static void name_key(pl_editor *edit, pl_hit hit)
{
    pl_set_text(edit, hit.place, pl_str_of("unnamed"));
}

/* clang-format off */
const pl_rule pl_rule_label_empty_key = {
    .id = "label/empty-key",
    .origin = PROFLINT_CONSUMER,
    .summary = "a label without a key",
    .explanation =
        "pprof lets it through, but nobody can filter by it. The fix gives it a key rather than "
        "drop it, so that the samples it sets apart stay apart.",
    .stage = PL_STAGE_SCALES,
    .needs = PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_LABELS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "Parca and Pyroscope refuse the profile",
        .fix = PL_SAFE(name_key, "give it the key \"unnamed\""),
    }},
};
