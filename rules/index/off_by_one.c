#include "base/hash.h"
#include "rules/references.h"

enum {
    SUSPECTED,
    CONFIRMED,
};

/* What the references call the first real row, as pl_relink_by_position() takes it. */
enum {
    TOO_LOW = 0,
    AS_WRITTEN = 1,
    TOO_HIGH = 2,
};

static uint32_t row_under(const pl_dataset *data, pl_table table, pl_ref ref, uint64_t first)
{
    uint64_t position = pl_written(data, table, ref) - first;
    return position < pl_row_count(data, table) - 1 ? (uint32_t)position + 1 : PL_UNSET;
}

/* A producer seldom writes entries that it does not use, so a true shift reaches most of them. */
static bool reaches_most_rows(const pl_dataset *data, pl_table table, uint64_t first,
                              pl_arena *arena)
{
    uint32_t count = pl_row_count(data, table);
    bool *is_reached = PL_NEW(arena, bool, count);
    PL_EACH_REFERRER (column, table)
        for (uint32_t row = 0; row < pl_cell_count(data, column); row++)
            is_reached[row_under(data, table, pl_refs(data, column)[row], first)] = true;

    uint32_t reached = 0;
    for (uint32_t row = 1; row < count; row++)
        reached += is_reached[row];
    return reached >= 2 && 2 * reached >= count;
}

static uint64_t find_shift(const pl_dataset *data, pl_table table, pl_arena *arena)
{
    bool is_required = table == PL_LOCATIONS || table == PL_FUNCTIONS;
    if (!pl_has_bad_reference(data, table, is_required))
        return AS_WRITTEN;

    pl_reference_survey survey = pl_survey_references(data, table);
    uint64_t entries = pl_row_count(data, table) - 1;
    bool has_zeros = is_required && survey.zeros > 0;
    uint64_t first = AS_WRITTEN;
    if (has_zeros && survey.greatest < entries)
        first = TOO_LOW;
    else if (!has_zeros && survey.least >= 2 && survey.greatest == entries + 1)
        first = TOO_HIGH;
    return first != AS_WRITTEN && reaches_most_rows(data, table, first, arena) ? first : AS_WRITTEN;
}

/* Facts that hold across runs of a program: a function has a line, or calls another. */
typedef struct evidence {
    pl_map facts;
    bool is_learning;
    uint64_t tried;
    uint64_t matched;
} evidence;

static void offer(evidence *e, const pl_dataset *data, uint32_t function, uint64_t other)
{
    pl_str name = pl_text(data, data->functions.name[function]);
    if (name.size == 0)
        return;
    uint64_t fact = pl_hash_number(pl_hash_bytes(e->facts.seed, name), other);
    e->tried++;
    e->matched += e->is_learning ? pl_map_add(&e->facts, fact, 1) : pl_map_get(&e->facts, fact);
}

/* Offers the facts that references into `table` give when they count from `first`. With
 * AS_WRITTEN they are followed as linked, whatever the ids. */
static void offer_all(evidence *e, const pl_dataset *data, pl_table table, uint64_t first)
{
    e->tried = e->matched = 0;
    if (table == PL_FUNCTIONS) {
        PL_EACH_ROW (line, data->lines) {
            pl_ref ref = data->lines.function[line];
            offer(e, data,
                  first == AS_WRITTEN ? pl_row_of(ref) : row_under(data, table, ref, first),
                  (uint64_t)data->lines.line[line]);
        }
        return;
    }
    PL_EACH_ENTRY (stack, data->stacks) {
        uint64_t callee = 0;
        PL_EACH_ITEM (frame, data->stacks.frames[stack]) {
            pl_ref ref = data->frames.location[frame];
            uint32_t function = pl_leaf_function(
                data, first == AS_WRITTEN ? ref : row_under(data, table, ref, first));
            offer(e, data, function, callee);
            callee = pl_hash_bytes(e->facts.seed, pl_text(data, data->functions.name[function]));
        }
    }
}

static bool reference_confirms(pl_check *check, pl_table table, uint64_t first)
{
    if (!check->settings->reference || (table != PL_FUNCTIONS && table != PL_LOCATIONS))
        return false;
    evidence e = {.facts = pl_map_new(check->scratch, 0), .is_learning = true};
    offer_all(&e, check->settings->reference, table, AS_WRITTEN);

    e.is_learning = false;
    offer_all(&e, check->data, table, AS_WRITTEN);
    uint64_t matched_as_written = e.matched;
    offer_all(&e, check->data, table, first);
    return 2 * e.matched > e.tried && e.matched > 2 * matched_as_written;
}

static pl_place first_bad_reference(const pl_dataset *data, pl_table table, uint64_t first)
{
    PL_EACH_REFERRER (column, table)
        PL_EACH_OUTSIDE (row, pl_refs(data, column), pl_cell_count(data, column), first == TOO_LOW,
                         PL_BROKEN)
            return pl_at(column, row);
    return PL_NOWHERE;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        const pl_table_state *state = &data->state[table];
        bool is_positional = state->convention == PL_BY_INDEX || state->ids_are_rows;
        if (!is_positional || pl_is_doubted(check, table))
            continue;
        uint64_t first = find_shift(data, table, check->scratch);
        if (first != AS_WRITTEN &&
            pl_flag_hint(check, reference_confirms(check, table, first) ? CONFIRMED : SUSPECTED,
                         first_bad_reference(data, table, first), first))
            pl_say(check, "every reference to a %s would fit if it were one %s",
                   pl_tables[table].noun, first == TOO_LOW ? "higher" : "lower");
    }
}

static void shift(pl_editor *edit, pl_hit hit)
{
    pl_relink_by_position(edit, pl_columns[hit.place.column].target, hit.hint);
}

/* clang-format off */
const pl_rule pl_rule_index_off_by_one = {
    .id = "index/off-by-one",
    .origin = PROFLINT_HEURISTIC,
    .summary = "broken references that would all fit once shifted by one",
    .explanation =
        "References fall off one end of a table and never reach the other, as when entries are "
        "numbered from 1 and referred to from 0. Then the references that do resolve are all "
        "wrong too. But a single bad reference can look the same, and a wrong shift renames every "
        "frame.\n\n"
        "So the shift is applied only when this rule is selected, or when a --reference of the "
        "same program confirms it: most line numbers, or most calls, must match the reference's "
        "once shifted, and more than twice as many as before. Otherwise the bad references are "
        "mended one by one, and this warning stays in the report.",
    .stage = PL_STAGE_SHIFT,
    .is_per_table = true,
    .check_dataset = check_dataset,
    .cases = {
        [SUSPECTED] = {
            .when = "only the numbers suggest it",
            .severity = PROFLINT_WARNING,
            .traits = PL_ON_REQUEST | PL_LINGERS,
            .effect = "if they are shifted, every frame shows its neighbour's data",
            .fix = PL_INFERRED(shift, "shift them all by one; a --reference can confirm it"),
        },
        [CONFIRMED] = {
            .when = "--reference confirms it",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "every frame shows its neighbour's data",
            .fix = PL_INFERRED(shift, "shift them all by one, as the reference confirms"),
        },
    },
};
