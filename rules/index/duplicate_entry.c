#include "model/equal.h"
#include "model/flamegraph.h"
#include "repair/edit.h"

/* pprof drops a label whose value is string 0, so a second empty string is how one is kept. */
static bool has_empty_label_value(const pl_dataset *data)
{
    PL_EACH_ENTRY (row, data->attributes)
        if (data->attributes.text[row] != PL_UNSET && pl_is_blank(data, data->attributes.text[row]))
            return true;
    return false;
}

static void check_table(pl_check *check, pl_equality *equality, pl_table table)
{
    const pl_dataset *data = check->data;
    const uint32_t *firsts = pl_first_equal(equality, table);
    bool blanks_can_go = table == PL_STRINGS && !has_empty_label_value(data);
    for (uint32_t row = 1, count = pl_row_count(data, table); row < count; row++) {
        uint32_t heir = blanks_can_go && pl_is_blank(data, row) ? PL_UNSET : firsts[row];
        if (heir == row || pl_is_never_waste(data, table, row) ||
            !pl_flag_hint(check, 0, pl_at_row(table, row), heir))
            continue;
        if (table == PL_STRINGS)
            pl_say(check, "the string \"%s\" is in the table twice", pl_quote(check, row));
        else
            pl_say(check, "a %s equals an earlier one", pl_tables[table].noun);
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    pl_equality equality = {.data = data, .arena = check->scratch};
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        if (pl_can_shed_rows(data, table))
            check_table(check, &equality, table);
}

/* clang-format off */
const pl_rule pl_rule_index_duplicate_entry = {
    .id = "index/duplicate-entry",
    .origin = PROFLINT_HEURISTIC,
    .summary = "an entry that equals another",
    .explanation =
        "Strings, functions, mappings and locations are compared by content, through their "
        "references and without their ids. Two locations are equal only with the same address, "
        "lines and columns, so merging them changes nothing that a reader could see.",
    .needs_sure_layout = true,
    .stage = PL_STAGE_WASTE,
    .needs = PL_ALL_TABLES,
    .is_per_table = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .traits = PL_WASTE,
        .effect = "the file is larger than it need be",
        .fix = PL_SAFE(pl_fix_by_merging, "keep the first, and refer to that"),
    }},
};
