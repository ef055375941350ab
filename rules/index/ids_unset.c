#include "rules/references.h"

enum {
    BY_POSITION,
    UNDECIDED,
};

/* A lone entry with id 0 that nothing calls 1 is index/zero-id's. */
static bool are_all_unset(const pl_dataset *data, pl_table table)
{
    const uint64_t *ids = pl_ids(data, table);
    uint32_t count = pl_row_count(data, table);
    for (uint32_t row = 1; row < count; row++)
        if (ids[row] != 0)
            return false;
    return count > 2 || (count == 2 && pl_survey_references(data, table).least == 1);
}

static pl_count_from how_references_count(const pl_dataset *data, pl_table table)
{
    pl_reference_survey survey = pl_survey_references(data, table);
    uint64_t entries = pl_row_count(data, table) - 1;
    bool names_last = pl_is_referred_to_as(data, table, entries);
    if (table == PL_MAPPINGS) {
        /* A mapping of 0 may mean none, so it proves nothing. */
        pl_count_from by_address =
            pl_weigh_counting(pl_addresses_held(data, 1), pl_addresses_held(data, 0));
        if (by_address != PL_FROM_EITHER)
            return by_address;
        return names_last || survey.greatest == 0 ? PL_FROM_ONE : PL_FROM_EITHER;
    }

    /* One 0 may be a fault of its own, unless the references then span the table exactly. */
    bool names_first = survey.zeros > 1 || (survey.zeros == 1 && survey.greatest + 1 >= entries);
    return survey.count == 0 ? PL_FROM_ONE : pl_weigh_counting(names_first, names_last);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        if (pl_convention_of(data, table) != PL_BY_ID || pl_is_doubted(check, table) ||
            !are_all_unset(data, table))
            continue;

        pl_count_from from = how_references_count(data, table);
        if (from == PL_FROM_EITHER)
            from = check->settings->count_from;
        uint32_t entries = pl_row_count(data, table) - 1;
        unsigned first = from == PL_FROM_ONE;
        if (pl_flag_hint(check, from == PL_FROM_EITHER ? UNDECIDED : BY_POSITION,
                         pl_at(pl_tables[table].id, 1), first)) {
            pl_say(check, "no %s has an id, so references to them can only be positions",
                   pl_tables[table].noun);
            if (from != PL_FROM_EITHER)
                pl_suggest(check, "give ids by position, reading the references as counted from %u",
                           first);
        }
        pl_count_as(check, entries);
        pl_doubt_unless_fixed(check, PL_TABLE_BIT(table));
    }
}

static void number_by_position(pl_editor *edit, pl_hit hit)
{
    pl_relink_by_position(edit, hit.place.table, hit.hint);
    if (hit.hint == 0)
        pl_claim_zero_references(edit->data, hit.place.table, 1);
    uint64_t *ids = pl_ids(edit->data, hit.place.table);
    for (uint32_t row = 1; row < pl_row_count(edit->data, hit.place.table); row++)
        ids[row] = row;
}

/* clang-format off */
const pl_rule pl_rule_index_ids_unset = {
    .id = "index/ids-unset",
    .origin = PROFLINT_SPEC,
    .summary = "a whole table without ids",
    .explanation =
        "The producer never set the id field, and refers to entries by position. Positions count "
        "from 0 if references are 0, and from 1 if one names the last entry that way. For "
        "mappings, where 0 also means none, the addresses decide. A wrong choice would give every "
        "frame its neighbour's name, so without evidence none is made.",
    .stage = PL_STAGE_TABLES,
    .is_per_table = true,
    .check_dataset = check_dataset,
    .cases = {
        [BY_POSITION] = {
            .when = "the references show where they count from",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .fix = PL_INFERRED(number_by_position, "give ids by position"),
        },
        [UNDECIDED] = {
            .when = "they fit counting from 0 as well as from 1",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_ASK("--count-from",
                          "say how the producer counts, with --count-from 0 or --count-from 1"),
        },
    },
};
