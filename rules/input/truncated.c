#include "rules/references.h"
#include "rules/units.h"

enum {
    LEAST_GAPS = 6,
    WIDEST_GAP = 32,
};

enum {
    CUT,
    NO_TRAILER,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    if (pl_flag_damage(check, CUT, PL_DAMAGE_STREAM_CUT) ||
        pl_flag_damage(check, CUT, PL_DAMAGE_PAYLOAD_CUT) ||
        pl_flag_damage(check, CUT, PL_DAMAGE_JSON_CUT))
        pl_doubt(check, PL_ALL_TABLES);
    else
        pl_flag_damage(check, NO_TRAILER, PL_DAMAGE_TRAILER_CUT);
}

/* Whether the producer leaves many entries unused, so that the first lost ones may be too. */
static bool has_gaps(const pl_dataset *data, pl_table table, pl_arena *scratch)
{
    const bool *is_used = pl_used_rows(data, scratch).rows[table];
    uint32_t unused = 0;
    for (uint32_t row = 0; row < pl_row_count(data, table); row++)
        unused += !is_used[row];
    return unused >= LEAST_GAPS && unused >= pl_row_count(data, table) / WIDEST_GAP;
}

/* Whether the references that lead nowhere carry on from where the table ends. */
static bool runs_on(const pl_dataset *data, pl_table table, pl_arena *scratch)
{
    const pl_table_state *state = &data->state[table];
    if (!pl_has_bad_reference(data, table, false))
        return false;
    uint64_t end = pl_row_count(data, table);
    if (end == 1)
        return true;
    if (pl_convention_of(data, table) == PL_BY_ID && !state->ids_are_rows)
        return false;

    /* Indices that are one too high overrun the table without anything being lost. */
    pl_missing missing = pl_find_missing(data, table, scratch);
    if (table == PL_STRINGS &&
        (!pl_is_blank(data, 0) || pl_count_known_units(data, 1) > pl_count_known_units(data, 0)))
        end++;
    if (missing.greatest < end)
        return false;

    uint64_t stretch = missing.greatest - end;
    uint64_t count = missing.numbers.count;
    return pl_map_get(&missing.numbers, end) || (count > 1 && stretch < 2 * count) ||
           (stretch < WIDEST_GAP * (count + 1) && has_gaps(data, table, scratch));
}

/* A cut between two records decodes cleanly. It shows in the table that it went through, and in
 * those that were still to come. */
static void check_dataset(pl_check *check, const pl_dataset *data)
{
    pl_table last = check->document->last_table;
    if (last == PL_NO_TABLE || check->document->damage[PL_DAMAGE_BAD_FIELD].count > 0)
        return;

    /* Not the mappings: a profile that lacks some still has its names, and pprof opens it. */
    static const pl_table tables[] = {PL_STRINGS, PL_FUNCTIONS, PL_LOCATIONS};
    for (size_t i = 0; i < PL_COUNT_OF(tables); i++) {
        pl_table table = tables[i];
        bool is_absent = table == PL_STRINGS ? data->state[table].is_missing
                                             : pl_row_count(data, table) == 1 && last != PL_STRINGS;
        if ((table != last && !is_absent) || !runs_on(data, table, check->scratch))
            continue;

        uint32_t present = is_absent ? 0 : pl_row_count(data, table) - (table != PL_STRINGS);
        if (pl_flag(check, CUT, PL_NOWHERE)) {
            pl_say(check, "the profile ends after %" PRIu32 " %s%s, and refers to more", present,
                   pl_tables[table].noun, pl_plural(present));
            pl_point_at(check, check->document->payload.size);
        }
        pl_doubt(check, PL_ALL_TABLES);
        return;
    }
}

/* clang-format off */
const pl_rule pl_rule_input_truncated = {
    .id = "input/truncated",
    .origin = PROFLINT_SPEC,
    .summary = "a file that was cut short",
    .explanation =
        "The writer was not flushed or closed, or a transfer broke off. Go writes its strings "
        "last, so a cut profile may have all its stacks and none of their names.\n\n"
        "A cut between two records leaves valid protobuf. It is recognised where the file ends in "
        "a table and the references that lead nowhere run on from the end of that table, or into "
        "one that never came. Those references are then not patched with placeholders, which "
        "would hide the loss.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .check_dataset = check_dataset,
    .cases = {
        [CUT] = {
            .when = "data is missing",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_BY_HAND("fetch the profile again, and check that its writer is closed "
                              "before the program exits"),
        },
        [NO_TRAILER] = {
            .when = "only the gzip trailer is missing",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_REWRAPS,
            .fix = PL_SAFE(NULL, "compress the profile again"),
        },
    },
};
