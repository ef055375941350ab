#include "base/hash.h"
#include "model/flamegraph.h"
#include "rules/references.h"

enum {
    SUSPECTED,
    CONFIRMED,
};

enum {
    LONGEST_NAME = 256, /* that is compared in full */
};

/* The references into one table, read as if `offset` were added to each. */
typedef struct reading {
    const pl_dataset *data;
    pl_table table;
    int64_t offset;
    pl_map rows; /* by id, where those are not rows */
} reading;

static reading start_reading(const pl_dataset *data, pl_table table, pl_arena *arena)
{
    reading r = {.data = data, .table = table};
    if (pl_convention_of(data, table) == PL_BY_ID && !data->state[table].ids_are_rows)
        r.rows = pl_rows_by_id(data, table, arena);
    return r;
}

/* Where a reference is optional, 0 is unset under any reading. */
static bool is_required(pl_table table)
{
    return table == PL_LOCATIONS || table == PL_FUNCTIONS;
}

/* The row that `ref` leads to, or PL_UNSET. */
static uint32_t follow(const reading *r, pl_ref ref)
{
    if (r->offset == 0 || (ref == PL_UNSET && !is_required(r->table)))
        return pl_row_of(ref);
    /* A call tree has more strings than its file has indices for. */
    bool is_tree = pl_is_call_tree(r->data);
    if (is_tree && !pl_is_broken(ref) && !pl_is_listed(r->data, r->table, ref))
        return ref;
    uint64_t number = pl_written(r->data, r->table, ref) + (uint64_t)r->offset;
    if (r->rows.slots)
        return pl_map_get(&r->rows, number);
    number += pl_convention_of(r->data, r->table) == PL_BY_POSITION;
    uint32_t end =
        is_tree ? pl_flamegraph_of(r->data)->listed[r->table] : pl_row_count(r->data, r->table);
    return number < end ? (uint32_t)number : PL_UNSET;
}

/* Whether every reference leads somewhere, and together they reach most rows: a producer seldom
 * writes entries that it does not use. */
static bool fits(const reading *r, pl_arena *arena)
{
    uint32_t count = pl_row_count(r->data, r->table);
    bool *is_reached = PL_NEW(arena, bool, count);
    PL_EACH_REFERRER (column, r->data, r->table) {
        const pl_ref *refs = pl_refs(r->data, column);
        for (uint32_t user = 0; user < pl_cell_count(r->data, column); user++) {
            uint32_t row = follow(r, refs[user]);
            if (row == PL_UNSET && (refs[user] != PL_UNSET || is_required(r->table)))
                return false;
            is_reached[row] = true;
        }
    }

    uint32_t reached = 0;
    for (uint32_t row = 1; row < count; row++)
        reached += is_reached[row];
    return reached >= 2 && 2 * reached >= count;
}

/* Facts that hold across runs of a program: a name occurs, has a line, or calls another. */
typedef struct evidence {
    pl_map facts;
    bool is_learning;
    uint64_t tried;
    uint64_t matched;
} evidence;

/* Returns the hash of the name. */
static uint64_t offer(evidence *e, pl_str name, uint64_t other)
{
    if (name.size == 0)
        return 0;
    uint64_t hash = pl_hash_bytes(e->facts.seed, pl_str_head(name, LONGEST_NAME));
    uint64_t fact = pl_hash_number(hash, other);
    e->tried++;
    e->matched += e->is_learning ? pl_map_add(&e->facts, fact, 1) : pl_map_get(&e->facts, fact);
    return hash;
}

static void offer_calls(evidence *e, const reading *r)
{
    const pl_dataset *data = r->data;
    PL_EACH_ENTRY (stack, data->stacks) {
        uint64_t callee = 0;
        PL_EACH_ITEM (frame, data->stacks.frames[stack]) {
            uint32_t function = pl_leaf_function(data, follow(r, data->frames.location[frame]));
            callee = offer(e, pl_text(data, data->functions.name[function]), callee);
        }
    }
}

static void offer_all(evidence *e, const reading *r)
{
    const pl_dataset *data = r->data;
    e->tried = e->matched = 0;
    if (r->table == PL_LOCATIONS) {
        offer_calls(e, r);
    } else if (r->table == PL_FUNCTIONS) {
        PL_EACH_ROW (line, data->lines)
            offer(e, pl_text(data, data->functions.name[follow(r, data->lines.function[line])]),
                  (uint64_t)data->lines.line[line]);
    } else if (r->table == PL_STRINGS) {
        PL_EACH_ROW (type, data->sample_types)
            offer(e, pl_text(data, follow(r, data->sample_types.name[type])), 0);
        PL_EACH_ENTRY (function, data->functions)
            offer(e, pl_text(data, follow(r, data->functions.name[function])), 0);
    }
}

static bool reference_confirms(pl_check *check, const reading *shifted)
{
    if (!check->settings->reference)
        return false;
    evidence e = {.facts = pl_map_new(check->scratch, 0), .is_learning = true};
    offer_all(&e, &(reading){.data = check->settings->reference, .table = shifted->table});

    e.is_learning = false;
    offer_all(&e, &(reading){.data = check->data, .table = shifted->table});
    uint64_t missed_as_written = e.tried - e.matched;
    offer_all(&e, shifted);
    return 2 * e.matched > e.tried && missed_as_written > 2 * (e.tried - e.matched);
}

static pl_place first_bad_reference(const pl_dataset *data, pl_table table)
{
    PL_EACH_REFERRER (column, data, table)
        PL_EACH_OUTSIDE (row, pl_refs(data, column), pl_cell_count(data, column),
                         is_required(table), PL_BROKEN)
            return pl_at(column, row);
    return PL_NOWHERE;
}

static void check_table(pl_check *check, pl_table table)
{
    reading r = start_reading(check->data, table, check->scratch);
    /* A call tree that counts from 0 is flamegraph/counted-from-zero's. */
    bool may_rise = table == PL_STRINGS || !pl_is_call_tree(check->data);
    for (r.offset = may_rise ? 1 : -1; r.offset >= -1; r.offset -= 2) {
        if (!fits(&r, check->scratch))
            continue;
        if (pl_flag_hint(check, reference_confirms(check, &r) ? CONFIRMED : SUSPECTED,
                         first_bad_reference(r.data, table), (uint64_t)r.offset))
            pl_say(check, "every reference to a %s would fit if it were one %s",
                   pl_tables[table].noun, r.offset > 0 ? "higher" : "lower");
        return;
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const pl_table tables[] = {PL_LOCATIONS, PL_MAPPINGS, PL_FUNCTIONS, PL_STRINGS};
    for (size_t i = 0; i < PL_COUNT_OF(tables); i++) {
        /* Once a table is renumbered, its references no longer say what was written. */
        if (!pl_is_doubted(check, tables[i]) && !data->state[tables[i]].renumber &&
            pl_has_bad_reference(data, tables[i], is_required(tables[i])))
            check_table(check, tables[i]);
    }
}

static void shift(pl_editor *edit, pl_hit hit)
{
    reading r = start_reading(edit->data, pl_columns[hit.place.column].target, edit->scratch);
    r.offset = (int64_t)hit.hint;
    PL_EACH_REFERRER (column, r.data, r.table) {
        pl_ref *refs = pl_refs(edit->data, column);
        for (uint32_t user = 0; user < pl_cell_count(edit->data, column); user++)
            refs[user] = follow(&r, refs[user]);
    }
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
        "same program confirms it: once shifted, most names, line numbers or calls must match the "
        "reference's, with less than half the misses. Otherwise the bad references are mended one "
        "by one, and this warning stays in the report.",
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
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .effect = "go tool pprof refuses the file, and other readers give every frame its "
                      "neighbour's data",
            .fix = PL_INFERRED(shift, "shift them all by one, as the reference confirms"),
        },
    },
};
