#include "model/equal.h"
#include "rules/references.h"

enum {
    COUNTED_FROM_ZERO,
    LEFT_OUT,
    PLACEHOLDER,
    SEVERAL,
};

static bool others_are_rows(const pl_dataset *data, pl_table table)
{
    const uint64_t *ids = pl_ids(data, table);
    for (uint32_t row = 1; row < pl_row_count(data, table); row++)
        if (ids[row] != 0 && ids[row] != row)
            return false;
    return true;
}

/* Whether references that lead nowhere can only mean the entries without an id: by position, or
 * because there is one of each and nothing calls the entry 0. */
static bool fills_a_gap(pl_check *check, pl_table table, uint32_t zeros)
{
    const pl_dataset *data = check->data;
    pl_missing missing = pl_find_missing(data, table, check->scratch);
    if (others_are_rows(data, table))
        return missing.least < pl_row_count(data, table);
    return zeros == 1 && missing.numbers.count == 1 && pl_survey_references(data, table).zeros == 0;
}

static unsigned case_for(pl_check *check, pl_table table, uint32_t first, uint32_t zeros)
{
    const pl_dataset *data = check->data;
    bool is_named = pl_survey_references(data, table).zeros > 0;
    if (zeros == 1 && first == 1 && pl_is_blank_row(data, table, first) &&
        (table == PL_MAPPINGS || !is_named) && !others_are_rows(data, table))
        return PLACEHOLDER;
    if (fills_a_gap(check, table, zeros))
        return LEFT_OUT;
    if (zeros == 1 || (!is_named && !pl_has_bad_reference(data, table, false)))
        return COUNTED_FROM_ZERO;

    pl_equality equality = {.data = data, .arena = check->scratch};
    const uint32_t *classes = pl_first_equal(&equality, table);
    for (uint32_t row = first; row < pl_row_count(data, table); row++)
        if (pl_ids(data, table)[row] == 0 && classes[row] != classes[first])
            return SEVERAL;
    return COUNTED_FROM_ZERO;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        const pl_table_state *state = &data->state[table];
        if (pl_convention_of(data, table) != PL_BY_ID || state->ids_are_rows ||
            pl_is_doubted(check, table))
            continue;

        uint32_t first = 0;
        uint32_t zeros = 0;
        for (uint32_t row = 1; row < pl_row_count(data, table); row++)
            if (pl_ids(data, table)[row] == 0 && zeros++ == 0)
                first = row;
        if (zeros == 0)
            continue;

        if (pl_flag(check, case_for(check, table, first, zeros), pl_at(pl_tables[table].id, first)))
            pl_say(check, "a %s has id 0, which is reserved for \"none\"", pl_tables[table].noun);
        pl_count_as(check, zeros);
        pl_doubt_unless_fixed(check, PL_TABLE_BIT(table));
    }
}

static void renumber(pl_editor *edit, pl_hit hit)
{
    pl_claim_zero_references(edit->data, hit.place.table, hit.place.row);
    edit->data->state[hit.place.table].renumber = true;
}

static void fill_the_gap(pl_editor *edit, pl_hit hit)
{
    pl_dataset *data = edit->data;
    if (others_are_rows(data, hit.place.table)) {
        pl_relink_by_position(edit, hit.place.table, 1);
        return;
    }
    PL_EACH_REFERRER (column, data, hit.place.table) {
        pl_ref *refs = pl_refs(data, column);
        PL_EACH_BROKEN (user, refs, pl_cell_count(data, column)) {
            pl_ids(data, hit.place.table)[hit.place.row] =
                pl_written(data, hit.place.table, refs[user]);
            refs[user] = hit.place.row;
        }
    }
}

/* clang-format off */
const pl_rule pl_rule_index_zero_id = {
    .id = "index/zero-id",
    .origin = PROFLINT_SPEC,
    .summary = "a mapping, location or function with id 0",
    .explanation =
        "Ids start at 1, because protobuf cannot tell 0 from a field that was never set. A "
        "producer that counts from 0 means its first entry by a reference of 0, so those "
        "references go with the entry to its new id. A location whose address lies outside the "
        "mapping with id 0 is left without a mapping.",
    .stage = PL_STAGE_TABLES,
    .is_per_table = true,
    .check_dataset = check_dataset,
    .cases = {
        [COUNTED_FROM_ZERO] = {
            .when = "0 is the entry's id",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .fix = PL_INFERRED(renumber,
                               "number the table from 1, and move the references with it"),
        },
        [LEFT_OUT] = {
            .when = "references that lead nowhere can only mean this entry",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .fix = PL_INFERRED(fill_the_gap,
                               "give the entry the id that the references call it by"),
        },
        [PLACEHOLDER] = {
            .when = "it is a blank first entry that stands for none, as in OTLP",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .fix = PL_SAFE(pl_fix_by_merging, "remove it"),
        },
        [SEVERAL] = {
            .when = "several different entries have it, and references could mean any",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_BY_HAND("have the producer give each entry an id of its own"),
        },
    },
};
