#include "model/link.h"
#include "repair/edit.h"

/* Ids that are 0 or repeated are the index family's, whose fixes number the table anew. */
static bool has_sound_ids(pl_check *check, pl_table table)
{
    const pl_dataset *data = check->data;
    return !data->state[table].renumber && !pl_is_doubted(check, table) &&
           pl_rows_by_id(data, table, check->scratch).count == pl_row_count(data, table) - 1;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        if (pl_convention_of(data, table) != PL_BY_ID || data->state[table].ids_are_rows ||
            !has_sound_ids(check, table))
            continue;
        const uint64_t *ids = pl_ids(data, table);
        for (uint32_t row = 1; row < pl_row_count(data, table); row++)
            if (ids[row] != row && pl_flag(check, 0, pl_at(pl_tables[table].id, row)))
                pl_say(check, "the %s has id %" PRIu64 ", but is number %" PRIu32 " in its table",
                       pl_tables[table].noun, ids[row], row);
    }
}

static void renumber(pl_editor *edit, pl_hit hit)
{
    edit->data->state[hit.place.table].renumber = true;
}

/* clang-format off */
const pl_rule pl_rule_parca_id_order = {
    .id = "parca/id-order",
    .origin = PROFLINT_CONSUMER,
    .summary = "ids that do not run 1, 2, 3 in table order",
    .explanation =
        "The format allows any distinct ids, but Parca finds a mapping, location or function by "
        "taking its id for its position. Ids mean nothing outside the file, so they can be "
        "replaced.",
    .target = PL_PARCA,
    .stage = PL_STAGE_CONTENT,
    .is_pprof_only = true,
    .is_per_table = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "Parca refuses the request: \"id is not sequential\"",
        .fix = PL_SAFE(renumber, "number the table from 1, and move the references with it"),
    }},
};
