#include "repair/edit.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (data->profiles.count == 0 && data->dictionaries.count == 0)
        return;
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        /* Where there are profiles to name, the strings are strings/table-missing's. */
        bool is_ours = pl_convention_of(data, table) == PL_BY_INDEX &&
                       (table != PL_STRINGS || data->profiles.count == 0);
        if (is_ours && pl_convention_of(data, PL_STACKS) == PL_BY_INDEX &&
            data->state[table].is_missing && !pl_is_doubted(check, table) &&
            pl_flag(check, 0, pl_at(PL_ROOT_DICTIONARY, 0)))
            pl_say(check, "the %s table is empty, and must have an entry 0", pl_tables[table].noun);
    }
}

/* The model has the entries already, so all that can be lacking is a place to write them. */
static void add_entries(pl_editor *edit, pl_hit hit)
{
    if (edit->data->dictionaries.count == 0)
        pl_replace_list(edit, hit.place, 1);
}

/* clang-format off */
const pl_rule pl_rule_index_zero_entry_missing = {
    .id = "index/zero-entry-missing",
    .origin = PROFLINT_SPEC,
    .summary = "an empty OTLP table",
    .explanation =
        "From layout 1.8 every table starts with a blank entry, so that a reference of 0, which "
        "protobuf cannot tell from none, leads somewhere. That holds for tables that nothing "
        "uses, such as the links.",
    .stage = PL_STAGE_TABLES,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "Parca refuses the payload, and profcheck crashes on it",
        .fix = PL_SAFE(add_entries, "add entry 0"),
    }},
};
