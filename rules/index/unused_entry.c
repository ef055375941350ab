#include "model/flamegraph.h"
#include "repair/edit.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    pl_marks used = pl_used_rows(data, check->scratch);
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        if (!pl_can_shed_rows(data, table))
            continue;
        for (uint32_t row = 1, count = pl_row_count(data, table); row < count; row++) {
            if (used.rows[table][row] || pl_is_never_waste(data, table, row) ||
                !pl_flag(check, 0, pl_at_row(table, row)))
                continue;
            if (table == PL_STRINGS)
                pl_say(check, "nothing in use refers to the string \"%s\"", pl_quote(check, row));
            else
                pl_say(check, "no sample leads to this %s", pl_tables[table].noun);
        }
    }
}

/* clang-format off */
const pl_rule pl_rule_index_unused_entry = {
    .id = "index/unused-entry",
    .origin = PROFLINT_HEURISTIC,
    .summary = "an entry that nothing uses",
    .explanation =
        "No sample leads to it, directly or through other entries. The first mapping always "
        "counts as used, since it names the main binary.",
    .needs_sure_layout = true,
    .stage = PL_STAGE_WASTE,
    .needs = PL_ALL_TABLES,
    .is_per_table = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .traits = PL_WASTE,
        .effect = "the file is larger than it need be",
        .fix = PL_SAFE(pl_fix_by_merging, "remove it"),
    }},
};
