#include "rules/references.h"

enum {
    IN_USE,
    LEFT_OUT,
    UNCLEAR_LINK,
    UNDECIDED,
};

static pl_count_from how_references_count(const pl_check *check, pl_table table,
                                          pl_reference_survey survey)
{
    const pl_dataset *data = check->data;
    uint32_t rows = pl_row_count(data, table);
    if (table == PL_MAPPINGS) {
        pl_count_from by_address =
            pl_weigh_counting(pl_addresses_held(data, 0), pl_addresses_held(data, -1));
        if (by_address != PL_FROM_EITHER)
            return by_address;
    }

    /* No stack, mapping or link is everyday, so there a 0 says little. */
    bool zero_may_be_none = table == PL_STACKS || table == PL_MAPPINGS || table == PL_LINKS;
    if (survey.greatest == rows)
        return zero_may_be_none || survey.zeros == 0 ? PL_FROM_ONE : check->settings->count_from;
    if (survey.zeros > 0 && !zero_may_be_none && pl_is_referred_to_as(data, table, rows - 1))
        return PL_FROM_ZERO;
    /* Every reference resolves, and counting from 0 leaves each with the entry that it has now. */
    return check->settings->count_from == PL_FROM_ONE ? PL_FROM_ONE : PL_FROM_ZERO;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    /* Users first, so that a row 0 which moves has its own references read as real ones. */
    for (pl_table table = 0; table < PL_STRINGS; table++) {
        if (pl_convention_of(data, table) != PL_BY_INDEX || pl_is_doubted(check, table) ||
            pl_is_blank_row(data, table, 0))
            continue;
        pl_reference_survey survey = pl_survey_references(data, table);
        pl_count_from from = how_references_count(check, table, survey);
        unsigned kind = from == PL_FROM_ONE ? LEFT_OUT : from == PL_FROM_ZERO ? IN_USE : UNDECIDED;
        /* Nothing in a sample tells link 0 from no link, unless only one could have it. */
        if (kind == IN_USE && table == PL_LINKS && survey.zeros > 1 &&
            check->settings->count_from != PL_FROM_ZERO)
            kind = UNCLEAR_LINK;

        if (pl_flag(check, kind, pl_at_row(table, 0))) {
            pl_say(check, "%s 0 holds real data, and must be blank", pl_tables[table].noun);
            if (kind == IN_USE && survey.zeros == 0)
                pl_suggest(check, "insert the null entry, and shift the references; none is 0, so "
                                  "if the producer counts from 1, say so with --count-from 1");
        }
        pl_doubt_unless_fixed(check, PL_TABLE_BIT(table));
    }
}

static uint32_t vacate(pl_editor *edit, pl_table table)
{
    uint32_t moved = pl_append_row(edit->data, table);
    pl_move_rows(edit->data, table, moved, 0, 1);
    pl_clear_row(edit->data, table, 0);
    return moved;
}

static void shift_all(pl_editor *edit, pl_hit hit)
{
    uint32_t moved = vacate(edit, hit.place.table);
    pl_claim_zero_references(edit->data, hit.place.table, moved);
    pl_hoist_row(edit, hit.place.table, moved, 1);
}

static void shift_all_but_zeros(pl_editor *edit, pl_hit hit)
{
    pl_hoist_row(edit, hit.place.table, vacate(edit, hit.place.table), 1);
}

static void insert_null_entry(pl_editor *edit, pl_hit hit)
{
    pl_insert_null_row(edit, hit.place.table);
}

/* clang-format off */
const pl_rule pl_rule_index_zero_entry_in_use = {
    .id = "index/zero-entry-in-use",
    .origin = PROFLINT_SPEC,
    .summary = "real data at index 0 of an OTLP table",
    .explanation =
        "From layout 1.8, index 0 means none and its entry is blank. A producer that was written "
        "for an earlier layout counts real entries from 0. One that counts from 1 but forgets the "
        "blank entry shows by a reference just past the table. Without such a sign every "
        "reference keeps the entry that it leads to now, unless --count-from 1 is given.\n\n"
        "A mapping of 0 may mean the first entry or none, and the address decides. Nothing "
        "decides for links, so where several samples have link 0 they are left without one, "
        "unless --count-from 0 says that they mean it.",
    .stage = PL_STAGE_STRINGS,
    .is_otlp_only = true,
    .is_per_table = true,
    .check_dataset = check_dataset,
    .cases = {
        [IN_USE] = {
            .when = "references count from 0",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .effect = "readers take the entry for none, or refuse the payload",
            .fix = PL_INFERRED(shift_all, "insert the null entry, and shift the references"),
        },
        [LEFT_OUT] = {
            .when = "they count from 1",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .effect = "every reference leads to its neighbour's data",
            .fix = PL_INFERRED(insert_null_entry,
                               "insert the null entry, which the references already count"),
        },
        [UNCLEAR_LINK] = {
            .when = "it is a link, and several samples have link 0",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .effect = "readers take the entry for none, or refuse the payload",
            .fix = PL_INFERRED(shift_all_but_zeros,
                               "insert the null entry, and leave those samples without a link; "
                               "--count-from 0 gives it to them"),
        },
        [UNDECIDED] = {
            .when = "some references are 0, and others just past the table",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_ASK("--count-from",
                          "say how the producer counts, with --count-from 0 or --count-from 1"),
        },
    },
};
