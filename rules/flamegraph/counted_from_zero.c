/* One index that was lost looks much like a table that is counted from 0, and a wrong shift renames
 * every frame. So both readings are tried against all that Parca's graphs keep to. */
#include "model/flamegraph.h"
#include "repair/edit.h"
#include "rules/references.h"

enum {
    SHOWN,
    UNDECIDED,
};

/* What comes of the indices into one table, if an offset is added to each. */
typedef struct reading {
    uint32_t misfits;    /* apart from the zeros */
    uint32_t unreached;  /* entries that are not blank */
    bool leads_to_first; /* from where Parca starts: a top node, or the first line */
} reading;

static pl_column column_for(pl_table table)
{
    if (table == PL_MAPPINGS)
        return PL_LOCATION_MAPPING;
    return table == PL_LOCATIONS ? PL_FRAME_LOCATION : PL_LINE_FUNCTION;
}

/* A node that enters a location has its outermost line, unless siblings were merged. */
static bool fits_its_lines(const pl_dataset *data, uint32_t node, uint32_t location)
{
    uint32_t parent = pl_parent_of(data, node);
    uint64_t outermost = PL_MAX(data->locations.lines[location].count, 1) - 1;
    bool goes_on = parent > 0 && data->stacks.line[parent] > 0;
    return goes_on ? data->stacks.line[node] <= outermost : data->stacks.line[node] == outermost;
}

static reading try_reading(const pl_dataset *data, pl_table table, uint32_t offset, pl_arena *arena)
{
    reading r = {0};
    const pl_ref *refs = pl_refs(data, column_for(table));
    uint32_t count = pl_row_count(data, table);
    bool *is_reached = PL_NEW(arena, bool, count);
    for (uint32_t user = 0; user < pl_cell_count(data, column_for(table)); user++) {
        uint32_t row = refs[user] + offset;
        if (row == PL_UNSET || pl_is_broken(refs[user]))
            continue;
        is_reached[row] = true;
        bool is_node = table == PL_LOCATIONS;
        r.misfits +=
            pl_is_blanked(data, table, row) || (is_node && !fits_its_lines(data, user + 1, row));
        r.leads_to_first |= row == 1 && (is_node ? pl_parent_of(data, user + 1) == 0 : user == 0);
    }
    for (uint32_t row = 1; row < count; row++)
        r.unreached += !is_reached[row] && !pl_is_blanked(data, table, row);
    return r;
}

static pl_count_from weigh(const reading *written, const reading *shifted)
{
    if (written->misfits != shifted->misfits)
        return written->misfits > shifted->misfits ? PL_FROM_ZERO : PL_FROM_ONE;
    if (written->leads_to_first && !shifted->leads_to_first)
        return PL_FROM_ONE;
    if (shifted->unreached == 0)
        return PL_FROM_ZERO;
    return shifted->leads_to_first ? PL_FROM_EITHER : PL_FROM_ONE;
}

/* Whether some index is 0, and none is that of the last entry. */
static bool could_count_from_zero(const pl_dataset *data, pl_table table)
{
    uint32_t count = pl_row_count(data, table);
    pl_reference_survey survey = pl_survey_references(data, table);
    return count > 1 && count == pl_flamegraph_of(data)->listed[table] && survey.zeros > 0 &&
           !pl_is_referred_to_as(data, table, count - 1);
}

static pl_count_from how_indices_count(pl_check *check, pl_table table)
{
    if (!could_count_from_zero(check->data, table))
        return PL_FROM_ONE;
    reading written = try_reading(check->data, table, 0, check->scratch);
    reading shifted = try_reading(check->data, table, 1, check->scratch);
    pl_count_from from = weigh(&written, &shifted);
    return from == PL_FROM_EITHER ? check->settings->count_from : from;
}

/* A location need not have a mapping, so its 0 is no evidence. The addresses are, and failing those
 * the way that the other tables are counted. */
static bool do_mappings_count_from_zero(const pl_dataset *data, bool do_others)
{
    if (!could_count_from_zero(data, PL_MAPPINGS))
        return false;
    uint32_t as_written = pl_addresses_held(data, 0);
    uint32_t shifted = pl_addresses_held(data, 1);
    return do_others ? shifted >= as_written : as_written == 0 && shifted > 1;
}

static void flag_table(pl_check *check, unsigned kind, pl_table table)
{
    const pl_dataset *data = check->data;
    pl_column column = column_for(table);
    uint32_t first = pl_next_outside(pl_refs(data, column), table == PL_MAPPINGS,
                                     pl_cell_count(data, column), 1, UINT32_MAX);
    if (pl_flag(check, kind, pl_at(column, first)))
        pl_say(check, "%s indices %s from 0, and must count from 1", pl_tables[table].noun,
               kind == SHOWN ? "count" : "may count");
    pl_doubt_unless_fixed(check, PL_TABLE_BIT(table));
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const pl_table tables[] = {PL_LOCATIONS, PL_FUNCTIONS};
    bool does_any = false;
    for (size_t i = 0; i < PL_COUNT_OF(tables); i++) {
        pl_count_from from = how_indices_count(check, tables[i]);
        if (from != PL_FROM_ONE)
            flag_table(check, from == PL_FROM_ZERO ? SHOWN : UNDECIDED, tables[i]);
        does_any |= from == PL_FROM_ZERO;
    }
    if (do_mappings_count_from_zero(data, does_any))
        flag_table(check, SHOWN, PL_MAPPINGS);
}

static void shift(pl_editor *edit, pl_hit hit)
{
    pl_dataset *data = edit->data;
    pl_ref *refs = pl_refs(data, hit.place.column);
    bool is_mapping = hit.place.column == PL_LOCATION_MAPPING;
    for (uint32_t user = 0; user < pl_cell_count(data, hit.place.column); user++)
        if (!pl_is_broken(refs[user]) && !(is_mapping && pl_is_blanked(data, PL_LOCATIONS, user)))
            refs[user]++;
}

#define EFFECT "every frame shows its neighbour's data"

/* clang-format off */
const pl_rule pl_rule_flamegraph_counted_from_zero = {
    .id = "flamegraph/counted-from-zero",
    .origin = PROFLINT_SPEC,
    .summary = "indices that count from 0 where they must count from 1",
    .explanation =
        "`location_index`, `function_index` and `mapping_index` count from 1, and 0 means none. A "
        "table is suspected if some index into it is 0 and none is that of its last entry.\n\n"
        "Both readings are then tried. The better one leads to fewer blank entries, fits the "
        "nodes' line indices, and leaves no entry unused. For mappings the addresses decide, or "
        "else the way that the other tables are counted.",
    .stage = PL_STAGE_SHIFT,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .is_per_table = true,
    .trees = PL_ONLY_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [SHOWN] = {
            .when = "the graph shows it",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .effect = EFFECT,
            .fix = PL_INFERRED(shift, "add 1 to each"),
        },
        [UNDECIDED] = {
            .when = "both readings fit",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = "if they do, " EFFECT,
            .fix = PL_ASK("--count-from",
                          "say how the producer counts, with --count-from 0 or --count-from 1"),
        },
    },
};
