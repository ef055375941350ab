#include "model/equal.h"
#include "rules/references.h"

enum {
    COUNTED_FROM_ZERO,
    LEFT_OUT,
    SEVERAL,
};

/* Whether the other ids are their rows, so that each missing one can only be its row too. */
static bool fills_a_gap(const pl_dataset *data, pl_table table)
{
    const uint64_t *ids = pl_ids(data, table);
    uint32_t count = pl_row_count(data, table);
    for (uint32_t row = 1; row < count; row++)
        if (ids[row] != 0 && ids[row] != row)
            return false;

    PL_EACH_REFERRER (column, table) {
        const pl_ref *refs = pl_refs(data, column);
        PL_EACH_BROKEN (row, refs, pl_cell_count(data, column))
            if (pl_written(data, table, refs[row]) < count)
                return true;
    }
    return false;
}

static unsigned case_for(pl_check *check, pl_table table, uint32_t first, uint32_t zeros)
{
    const pl_dataset *data = check->data;
    if (fills_a_gap(data, table))
        return LEFT_OUT;
    if (zeros == 1 ||
        (pl_survey_references(data, table).zeros == 0 && !pl_has_bad_reference(data, table, false)))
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
        if (state->convention != PL_BY_ID || state->ids_are_rows || pl_is_doubted(check, table))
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

/* A location's mapping of 0 may also mean none, as it does where the address lies elsewhere. */
static bool means_row(const pl_dataset *data, pl_column column, uint32_t user, uint32_t row)
{
    if (column != PL_LOCATION_MAPPING)
        return true;
    uint64_t address = data->locations.address[user];
    return user != 0 && (address == 0 || !pl_has_range(data, row) || pl_holds(data, row, address));
}

static void renumber(pl_editor *edit, pl_hit hit)
{
    pl_dataset *data = edit->data;
    PL_EACH_REFERRER (column, hit.place.table) {
        pl_ref *refs = pl_refs(data, column);
        PL_EACH_UNSET (user, refs, pl_cell_count(data, column))
            if (means_row(data, column, user, hit.place.row))
                refs[user] = hit.place.row;
    }
    data->state[hit.place.table].renumber = true;
}

static void take_position(pl_editor *edit, pl_hit hit)
{
    pl_relink_by_position(edit, hit.place.table, 1);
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
            .when = "the other ids are positions, and references name this one's",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .fix = PL_INFERRED(take_position,
                               "give the entry the id that its position and the references call "
                               "for"),
        },
        [SEVERAL] = {
            .when = "several different entries have it, and references could mean any",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_BY_HAND("have the producer give each entry an id of its own"),
        },
    },
};
