#include "model/equal.h"
#include "model/link.h"
#include "repair/edit.h"

enum {
    EQUAL,
    DIFFERENT,
};

static void check_table(pl_check *check, pl_equality *equality, pl_table table)
{
    const pl_dataset *data = check->data;
    const uint64_t *ids = pl_ids(data, table);
    pl_map winners = pl_rows_by_id(data, table, check->scratch);
    for (uint32_t row = 1; row < pl_row_count(data, table); row++) {
        uint32_t winner = pl_map_get(&winners, ids[row]);
        if (ids[row] == 0 || winner == row)
            continue;
        const uint32_t *classes = pl_first_equal(equality, table);
        bool is_equal = classes[row] == classes[winner];
        if (pl_flag_hint(check, is_equal ? EQUAL : DIFFERENT, pl_at(pl_tables[table].id, row),
                         winner))
            pl_say(check, "%s id %" PRIu64 " is used again by %s later entry",
                   pl_tables[table].noun, ids[row], is_equal ? "an equal" : "a different");
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    pl_equality equality = {.data = data, .arena = check->scratch};
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        if (pl_convention_of(data, table) == PL_BY_ID && !data->state[table].ids_are_rows &&
            !pl_is_doubted(check, table))
            check_table(check, &equality, table);
}

static void keep_the_last(pl_editor *edit, pl_hit hit)
{
    pl_lose_through(edit, hit.place.table, (uint32_t)hit.hint);
    pl_fix_by_merging(edit, hit);
}

/* clang-format off */
const pl_rule pl_rule_index_duplicate_id = {
    .id = "index/duplicate-id",
    .origin = PROFLINT_SPEC,
    .summary = "an id that is used twice",
    .explanation =
        "Each mapping, location and function needs an id of its own. Where two different entries "
        "share one, nothing says which of them a reference means. Readers that tolerate it take "
        "the last, so the lossy fix does too, and counts all the weight that passes through that "
        "id as loss.",
    .stage = PL_STAGE_TABLES,
    .is_per_table = true,
    .check_dataset = check_dataset,
    .cases = {
        [EQUAL] = {
            .when = "the entries are equal",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_SAFE(pl_fix_by_merging, "keep one of them"),
        },
        [DIFFERENT] = {
            .when = "they differ",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_LOSSY(keep_the_last, "keep the last of them"),
        },
    },
};
