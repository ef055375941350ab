/* Decides whether the inputs differ, and ranks the differences. */
#include <stdlib.h>

#include "transform/diff/describe.h"
#include "transform/diff/pairing.h"

enum {
    MOST_VALUES = 64, /* of an item */
};

/* A row, a change or a cell, with its share of its type. */
typedef struct ranked {
    double weight;
    uint32_t number;
} ranked;

typedef PL_VECTOR(ranked) ranking;

typedef struct judge {
    pl_diff *diff;
    double tolerance;
    pl_arena *arena;
    pl_diff_outcome outcome;
    ranking rankings[PL_DIFF_KINDS];
} judge;

static bool is_nothing(pl_sum sum)
{
    return (sum.low | sum.high) == 0;
}

/* The tolerance is a share of the larger value. */
static bool is_beyond(const judge *j, const pl_sum *sums)
{
    pl_sum gap = pl_diff_distance(sums[PL_DIFF_A], sums[PL_DIFF_B]);
    if (is_nothing(gap) || j->tolerance == 0)
        return !is_nothing(gap);
    pl_sum a = pl_diff_distance(sums[PL_DIFF_A], (pl_sum){0});
    pl_sum b = pl_diff_distance(sums[PL_DIFF_B], (pl_sum){0});
    pl_sum larger = (a.high != b.high ? a.high > b.high : a.low > b.low) ? a : b;
    const double high = 0x1p64;
    return ((double)gap.high * high + (double)gap.low) * 100 >
           ((double)larger.high * high + (double)larger.low) * j->tolerance;
}

/* ---- Types ---- */

static const pl_diff_type *type_of(const pl_diff *diff, uint32_t number)
{
    return pl_diff_object(&diff->types, number);
}

static uint32_t next_only_in(const pl_diff *diff, uint32_t type, pl_diff_side side)
{
    do
        type++;
    while (type < diff->columns.count && diff->columns.items[type].is_in[!side]);
    return type;
}

/* Whether `name` is `plain` with a number after it, as in "cpu_2". */
static bool is_numbered(const pl_diff *diff, uint32_t name, uint32_t plain)
{
    pl_str start = pl_diff_text(diff, plain);
    pl_str rest = pl_str_skip(pl_diff_text(diff, name), start.size);
    for (size_t i = 0; i < rest.size; i++)
        if (i == 0 ? rest.data[i] != '_' : !pl_is_digit(rest.data[i]))
            return false;
    return rest.size > 1 && pl_str_equal(pl_str_head(pl_diff_text(diff, name), start.size), start);
}

/* A pprof cannot have two types of one name, so a conversion numbers the later. */
static bool is_respelt(const pl_diff *diff, const pl_map *shared_names, uint32_t a, uint32_t b)
{
    uint32_t name_a = type_of(diff, a)->name;
    uint32_t name_b = type_of(diff, b)->name;
    return diff->has_otlp && !diff->is_all_otlp &&
           type_of(diff, a)->unit == type_of(diff, b)->unit &&
           ((pl_map_get(shared_names, name_a) && is_numbered(diff, name_b, name_a)) ||
            (pl_map_get(shared_names, name_b) && is_numbered(diff, name_a, name_b)));
}

/* Of the types that only one side has, the nth of each are one if they agree in name or total. */
static void find_renamed_types(pl_diff *diff)
{
    pl_map shared_names = pl_map_new(diff->arena, 0);
    for (uint32_t type = 1; type < diff->columns.count; type++)
        if (pl_diff_is_shared(diff, type))
            pl_map_add(&shared_names, type_of(diff, type)->name, 1);

    uint32_t a = next_only_in(diff, 0, PL_DIFF_A);
    uint32_t b = next_only_in(diff, 0, PL_DIFF_B);
    for (; a < diff->columns.count && b < diff->columns.count;
         a = next_only_in(diff, a, PL_DIFF_A), b = next_only_in(diff, b, PL_DIFF_B)) {
        pl_diff_column *old = &diff->columns.items[a];
        pl_diff_column *new = &diff->columns.items[b];
        if (type_of(diff, a)->name != type_of(diff, b)->name &&
            !pl_sum_equal(old->sum[PL_DIFF_A], new->sum[PL_DIFF_B]))
            continue;
        old->renamed = b;
        old->is_respelt = is_respelt(diff, &shared_names, a, b);
        new->renamed = a;
    }
}

/* The values of a renamed type are compared under A's name for it. */
static void join_renamed_types(pl_diff *diff)
{
    for (uint32_t row = 1; row < diff->rows.count; row++) {
        PL_EACH_CELL(number, diff, row)
        {
            pl_diff_cell cell = diff->cells.items[number];
            const pl_diff_column *column = &diff->columns.items[cell.type];
            if (column->renamed && column->is_in[PL_DIFF_B])
                pl_diff_cell_of(diff, row, column->renamed)->sum[PL_DIFF_B] = cell.sum[PL_DIFF_B];
        }
    }
    for (uint32_t type = 1; type < diff->columns.count; type++) {
        pl_diff_column *old = &diff->columns.items[type];
        if (!old->renamed || !old->is_in[PL_DIFF_A])
            continue;
        old->is_in[PL_DIFF_B] = true;
        old->sum[PL_DIFF_B] = diff->columns.items[old->renamed].sum[PL_DIFF_B];
        pl_sum_add_sum(&old->magnitude, diff->columns.items[old->renamed].magnitude);
    }
}

static void list_totals(judge *j)
{
    pl_diff *diff = j->diff;
    for (uint32_t type = 1; type < diff->columns.count; type++) {
        pl_diff_column *column = &diff->columns.items[type];
        if (column->renamed && !column->is_in[PL_DIFF_A])
            continue;
        pl_diff_total total = {.is_renamed = column->renamed != 0};
        for (pl_diff_side side = PL_DIFF_A; side < PL_DIFF_SIDES; side++) {
            if (!column->is_in[side])
                continue;
            const pl_diff_type *named =
                type_of(diff, side == PL_DIFF_B && column->renamed ? column->renamed : type);
            total.name[side] = pl_diff_spell(diff, named->name, j->arena);
            total.unit[side] = pl_diff_spell(diff, named->unit, j->arena);
            total.sum[side] = column->sum[side];
        }
        total.differs = (total.is_renamed && !column->is_respelt) ||
                        !pl_diff_is_shared(diff, type) || is_beyond(j, column->sum);
        j->outcome.differs |= total.differs;
        column->position = j->outcome.totals.count;
        PL_PUSH(j->arena, j->outcome.totals) = total;
    }
}

/* ---- Rows ---- */

typedef struct standing {
    unsigned sides;        /* a bit for each that has a value */
    unsigned shared_sides; /* the same, for the types that both have */
    bool is_unequal;
    bool is_beyond;
    double weight;
} standing;

static double weight_of(const pl_diff *diff, const pl_diff_cell *cell, bool is_change)
{
    return pl_sum_percent(
        pl_diff_distance(cell->sum[PL_DIFF_A], is_change ? (pl_sum){0} : cell->sum[PL_DIFF_B]),
        diff->columns.items[cell->type].magnitude);
}

static standing standing_of(const judge *j, uint32_t row, bool is_change)
{
    standing s = {0};
    PL_EACH_CELL(number, j->diff, row)
    {
        const pl_diff_cell *cell = &j->diff->cells.items[number];
        unsigned sides = (unsigned)!is_nothing(cell->sum[PL_DIFF_A]) << PL_DIFF_A |
                         (unsigned)!is_nothing(cell->sum[PL_DIFF_B]) << PL_DIFF_B;
        s.sides |= sides;
        if (!pl_diff_is_shared(j->diff, cell->type))
            continue;
        s.shared_sides |= sides;
        if (!is_change && pl_sum_equal(cell->sum[PL_DIFF_A], cell->sum[PL_DIFF_B]))
            continue;
        double weight = weight_of(j->diff, cell, is_change);
        s.is_unequal = true;
        s.is_beyond |= is_beyond(j, cell->sum);
        s.weight = PL_MAX(s.weight, weight);
    }
    return s;
}

/* Returns the rows that differ, and marks the stacks that each side uses. */
static pl_diff_numbers judge_rows(judge *j, uint8_t *sides)
{
    pl_diff *diff = j->diff;
    pl_diff_numbers differing = {0};
    for (uint32_t row = 1; row < diff->rows.count; row++) {
        standing s = standing_of(j, row, false);
        for (pl_diff_side side = PL_DIFF_A; side < PL_DIFF_SIDES; side++)
            j->outcome.stack_count[side] += s.sides >> side & 1;
        sides[diff->rows.items[row].stack] |= (uint8_t)s.shared_sides;
        j->outcome.tolerated += s.is_unequal && !s.is_beyond;
        if (s.is_beyond)
            PL_PUSH(diff->arena, differing) = row;
    }
    j->outcome.differs |= differing.count > 0;
    return differing;
}

/* ---- Lists ---- */

static int heavier_first(const void *first, const void *second)
{
    const ranked *a = first;
    const ranked *b = second;
    return a->weight != b->weight ? PL_COMPARE(b->weight, a->weight)
                                  : PL_COMPARE(a->number, b->number);
}

static void sort(ranking all)
{
    if (all.count > 1)
        qsort(all.items, all.count, sizeof *all.items, heavier_first);
}

static void rank(judge *j, pl_diff_numbers rows)
{
    pl_diff *diff = j->diff;
    for (size_t i = 0; i < rows.count; i++) {
        standing s = standing_of(j, rows.items[i], false);
        pl_diff_kind kind = s.shared_sides == 1 << PL_DIFF_A   ? PL_DIFF_LOST
                            : s.shared_sides == 1 << PL_DIFF_B ? PL_DIFF_ADDED
                                                               : PL_DIFF_VALUE;
        if (s.is_beyond)
            PL_PUSH(diff->arena, j->rankings[kind]) = (ranked){s.weight, rows.items[i]};
    }
    for (uint32_t i = 0; i < diff->changes.count; i++) {
        const pl_diff_change *change = &diff->changes.items[i];
        PL_PUSH(diff->arena, j->rankings[change->kind]) =
            (ranked){standing_of(j, change->row, true).weight, i};
    }
}

static void list_values(judge *j, pl_diff_item *item, uint32_t row, bool is_change)
{
    pl_diff *diff = j->diff;
    ranking types = {0};
    PL_EACH_CELL(number, diff, row)
    {
        const pl_diff_cell *cell = &diff->cells.items[number];
        if (pl_diff_is_shared(diff, cell->type) &&
            (is_change ? !is_nothing(cell->sum[PL_DIFF_A]) : is_beyond(j, cell->sum)))
            PL_PUSH(diff->arena, types) = (ranked){weight_of(diff, cell, is_change), cell->type};
    }
    sort(types);
    for (size_t i = 0; i < types.count && i < MOST_VALUES; i++) {
        const pl_diff_cell *cell = pl_diff_cell_of(diff, row, types.items[i].number);
        PL_PUSH(j->arena, item->values) = (pl_diff_value){
            diff->columns.items[cell->type].position, {cell->sum[PL_DIFF_A], cell->sum[PL_DIFF_B]}};
    }
}

static void list_heaviest(judge *j, pl_diff_kind kind, size_t most)
{
    ranking all = j->rankings[kind];
    sort(all);
    j->outcome.lists[kind].count = all.count;
    for (size_t i = 0; i < all.count && i < most; i++) {
        uint32_t number = all.items[i].number;
        const pl_diff_change *change =
            kind < PL_DIFF_VALUE ? &j->diff->changes.items[number] : NULL;
        pl_diff_item item = change ? pl_diff_describe_change(j->diff, change, j->arena)
                                   : pl_diff_describe_row(j->diff, number, j->arena);
        list_values(j, &item, change ? change->row : number, change != NULL);
        PL_PUSH(j->arena, j->outcome.lists[kind].heaviest) = item;
    }
}

pl_diff_outcome pl_finish_diff(pl_diff *diff, double tolerance, size_t most, pl_arena *arena)
{
    judge j = {diff, tolerance, .arena = arena};
    find_renamed_types(diff);
    join_renamed_types(diff);
    list_totals(&j);

    /* A frame has its mapping, so mappings can differ only where stacks do. */
    uint8_t *sides = PL_NEW(diff->arena, uint8_t, diff->stacks.links.count);
    pl_diff_numbers differing = judge_rows(&j, sides);
    if (differing.count > 0)
        pl_diff_pair_mappings(diff, sides);
    pl_diff_pair_rows(diff, differing);

    rank(&j, differing);
    for (pl_diff_kind kind = 0; kind < PL_DIFF_HEADER; kind++)
        list_heaviest(&j, kind, most);
    j.outcome.lists[PL_DIFF_HEADER] = pl_diff_describe_headers(diff, most, arena);
    return j.outcome;
}
