#include "transform/diff/pairing.h"

#include "base/hash.h"

enum {
    MOST_STEPS = 1 << 24,       /* along stacks and labels */
    MOST_WILDCARDS = 1 << 20,   /* stacks with one frame left open */
    MOST_DROPPABLE_LABELS = 32, /* in a set that is tried without each */
};

/* ---- Matching by keys ---- */

/* Things of A that wait for a partner, in lists by key. */
typedef struct queue {
    pl_map heads; /* a position in `firsts`, plus 1 */
    pl_diff_numbers firsts;
    PL_VECTOR(pl_diff_link) links;
} queue;

static queue new_queue(pl_arena *arena)
{
    queue q = {.heads = pl_map_new(arena, 0)};
    PL_PUSH(arena, q.links) = (pl_diff_link){0};
    return q;
}

static void enqueue(queue *q, uint64_t key, uint32_t item)
{
    pl_arena *arena = q->heads.arena;
    uint32_t head = pl_map_add(&q->heads, key, (uint32_t)q->firsts.count + 1);
    if (head > q->firsts.count)
        PL_PUSH(arena, q->firsts) = 0;
    PL_PUSH(arena, q->links) = (pl_diff_link){q->firsts.items[head - 1], .item = item};
    q->firsts.items[head - 1] = (uint32_t)q->links.count - 1;
}

/* The latest that is not taken, or 0. */
static uint32_t dequeue(queue *q, uint64_t key, const bool *is_taken)
{
    uint32_t head = pl_map_get(&q->heads, key);
    while (head && q->firsts.items[head - 1]) {
        pl_diff_link link = q->links.items[q->firsts.items[head - 1]];
        q->firsts.items[head - 1] = link.previous;
        if (!is_taken[link.item])
            return link.item;
    }
    return 0;
}

/* ---- Mappings ---- */

enum {
    BY_FILE_AND_START,
    BY_FILE,
    BY_RANGE,
    LIKENESS_COUNT,
};

static uint64_t likeness_of(const pl_diff *diff, uint32_t number, int likeness)
{
    const pl_diff_mapping *m = pl_diff_object(&diff->mappings, number);
    return pl_hash_number(pl_hash_number(0, likeness == BY_RANGE ? m->limit : m->file),
                          likeness == BY_FILE ? 0 : m->start);
}

static uint8_t *find_users(const pl_diff *diff, uint8_t *sides)
{
    uint8_t *users = PL_NEW(diff->arena, uint8_t, diff->mappings.keys.count + 1);
    for (size_t stack = diff->stacks.links.count; stack-- > 1;) {
        pl_diff_link link = diff->stacks.links.items[stack];
        const pl_diff_frame *frame = pl_diff_object(&diff->frames, link.item);
        sides[link.previous] |= sides[stack];
        users[frame->mapping] |= sides[stack];
    }
    return users;
}

void pl_diff_pair_mappings(pl_diff *diff, uint8_t *sides)
{
    uint32_t count = (uint32_t)diff->mappings.keys.count;
    const uint8_t *users = find_users(diff, sides);
    bool *is_taken = PL_NEW(diff->arena, bool, count + 1);
    for (int likeness = 0; likeness < LIKENESS_COUNT; likeness++) {
        queue q = new_queue(diff->arena);
        for (uint32_t a = count; a > 0; a--)
            if (users[a] == 1 << PL_DIFF_A)
                enqueue(&q, likeness_of(diff, a, likeness), a);
        for (uint32_t b = 1; b <= count; b++) {
            bool is_free = users[b] == 1 << PL_DIFF_B && !is_taken[b];
            uint32_t a = is_free ? dequeue(&q, likeness_of(diff, b, likeness), is_taken) : 0;
            if (a == 0)
                continue;
            is_taken[a] = is_taken[b] = true;
            pl_diff_change_of(diff, PL_DIFF_MAPPING, a, b);
        }
    }
    for (uint32_t m = 1; m <= count; m++) {
        if (!is_taken[m] && users[m] == 1 << PL_DIFF_A)
            pl_diff_change_of(diff, PL_DIFF_MAPPING, m, 0);
        if (!is_taken[m] && users[m] == 1 << PL_DIFF_B)
            pl_diff_change_of(diff, PL_DIFF_MAPPING, 0, m);
    }
}

/* ---- Moving values ---- */

typedef struct pairing {
    pl_diff *diff;
    pl_diff_numbers rows;
    bool *is_taken; /* by row: it no longer differs */
    int64_t steps;  /* that are left */

    /* The move in hand. */
    uint32_t from;
    pl_diff_side side; /* that has too much in that row */
} pairing;

/* What one side of a cell has more than the other. */
static pl_sum excess_of(const pl_diff_cell *cell, pl_diff_side side)
{
    pl_sum excess = cell->sum[side];
    pl_sum_subtract_sum(&excess, cell->sum[!side]);
    return excess;
}

/* Stands for what a side has more in a row, in any order of the cells; 0 if that is nothing. */
static uint64_t hash_excess(const pl_diff *diff, uint32_t row, pl_diff_side side)
{
    uint64_t hash = 0;
    PL_EACH_CELL(number, diff, row)
    {
        const pl_diff_cell *cell = &diff->cells.items[number];
        pl_sum excess = excess_of(cell, side);
        if ((excess.low | excess.high) != 0 && pl_diff_is_shared(diff, cell->type))
            hash += pl_hash_number(pl_hash_number(cell->type, excess.low), excess.high);
    }
    return hash;
}

static bool is_only_in(const pl_diff *diff, uint32_t row, pl_diff_side side)
{
    PL_EACH_CELL(number, diff, row)
    {
        const pl_diff_cell *cell = &diff->cells.items[number];
        if (!pl_sum_equal(cell->sum[!side], (pl_sum){0}) && pl_diff_is_shared(diff, cell->type))
            return false;
    }
    return true;
}

/* Adds the excess of the move in hand to one side of a row. */
static void add_excess(pairing *p, uint32_t row, pl_diff_side side)
{
    pl_diff *diff = p->diff;
    PL_EACH_CELL(number, diff, p->from)
    {
        pl_diff_cell cell = diff->cells.items[number];
        p->steps--;
        if (pl_diff_is_shared(diff, cell.type))
            pl_sum_add_sum(&pl_diff_cell_of(diff, row, cell.type)->sum[side],
                           excess_of(&cell, p->side));
    }
}

static void account(pairing *p, pl_diff_kind kind, uint32_t a, uint32_t b)
{
    pl_diff_change *change = pl_diff_change_of(p->diff, kind, a, b);
    if (change->latest == p->from)
        return;
    change->latest = p->from;
    change->stack_count++;
    if (p->steps < -MOST_STEPS)
        return;
    add_excess(p, change->row, PL_DIFF_A);
    add_excess(p, change->row, PL_DIFF_B);
}

static void account_for_labels(pairing *p, uint32_t set_a, uint32_t set_b)
{
    pl_diff_slice a = pl_diff_list_of(&p->diff->label_sets, set_a);
    pl_diff_slice b = pl_diff_list_of(&p->diff->label_sets, set_b);
    for (size_t i = 0, k = 0; set_a != set_b && (i < a.count || k < b.count); p->steps--) {
        int order = pl_diff_next_key(p->diff, a, i, b, k);
        uint32_t old = order <= 0 ? a.items[i++] : 0;
        uint32_t new = order >= 0 ? b.items[k++] : 0;
        if (old != new)
            account(p, PL_DIFF_LABEL, old, new);
    }
}

/* Frames that differ only by a mapping which has changed are part of that change. */
static void account_for_frame(pairing *p, uint32_t frame_a, uint32_t frame_b)
{
    const pl_diff_frame *a = pl_diff_object(&p->diff->frames, frame_a);
    const pl_diff_frame *b = pl_diff_object(&p->diff->frames, frame_b);
    uint32_t key[] = {PL_DIFF_MAPPING, a->mapping, b->mapping};
    if (a->address == b->address && a->lines == b->lines && a->labels == b->labels &&
        pl_find_number(&p->diff->change_numbers, pl_key_of(key, sizeof key)))
        account(p, PL_DIFF_MAPPING, a->mapping, b->mapping);
    else
        account(p, PL_DIFF_FRAME, frame_a + 1, frame_b + 1);
}

/* A frame's number is one higher in a change, since the blank frame is not the lack of one. */
static void account_for_frames(pairing *p, uint32_t stack_a, uint32_t stack_b)
{
    for (; stack_a != stack_b; p->steps--) {
        pl_diff_link a = p->diff->stacks.links.items[stack_a];
        pl_diff_link b = p->diff->stacks.links.items[stack_b];
        bool is_same = a.item == b.item && a.length > 0 && b.length > 0;
        bool takes_a = is_same || a.length >= b.length;
        bool takes_b = is_same || b.length >= a.length;
        if (takes_a != takes_b)
            account(p, PL_DIFF_FRAME, takes_a ? a.item + 1 : 0, takes_b ? b.item + 1 : 0);
        else if (!is_same)
            account_for_frame(p, a.item, b.item);
        stack_a = takes_a ? a.previous : stack_a;
        stack_b = takes_b ? b.previous : stack_b;
    }
}

/* Takes what `side` has too much in one row for the other row's, which may then still differ. */
static void move(pairing *p, uint32_t from, pl_diff_side side, uint32_t to)
{
    pl_diff *diff = p->diff;
    p->from = from;
    p->side = side;
    pl_diff_row a = diff->rows.items[side == PL_DIFF_A ? from : to];
    pl_diff_row b = diff->rows.items[side == PL_DIFF_A ? to : from];
    account_for_labels(p, a.labels, b.labels);
    account_for_frames(p, a.stack, b.stack);
    add_excess(p, to, side);
    PL_EACH_CELL(number, diff, from)
    diff->cells.items[number].sum[side] = diff->cells.items[number].sum[!side];
    p->is_taken[from] = true;
    p->is_taken[to] = hash_excess(diff, to, side) == 0;
    PL_EACH_CELL(number, diff, to)
    p->steps--;
}

/* ---- Finding partners ---- */

/* Whether a row may still be paired, as the one where `side` has more. */
static bool is_open(const pairing *p, uint32_t row, pl_diff_side side)
{
    const pl_diff *diff = p->diff;
    if (p->is_taken[row] || p->steps <= 0)
        return false;
    uint32_t first = UINT32_MAX;
    bool has_more = false;
    PL_EACH_CELL(number, diff, row)
    {
        const pl_diff_cell *cell = &diff->cells.items[number];
        if (cell->type > first || pl_sum_equal(cell->sum[0], cell->sum[1]) ||
            !pl_diff_is_shared(diff, cell->type))
            continue;
        first = cell->type;
        pl_sum more = pl_diff_distance(cell->sum[side], (pl_sum){0});
        pl_sum_subtract_sum(&more, pl_diff_distance(cell->sum[!side], (pl_sum){0}));
        has_more = more.high >> 63 == 0;
    }
    return has_more;
}

/* Pairs rows whose excesses are equal, and whose stacks have the same signature. Without
 * signatures the stacks are the same, and otherwise the labels. */
static void pair_alike(pairing *p, const uint64_t *signatures)
{
    const pl_diff *diff = p->diff;
    queue q = new_queue(diff->arena);
    for (pl_diff_side side = PL_DIFF_A; side < PL_DIFF_SIDES; side++) {
        for (size_t i = 0; i < p->rows.count; i++) {
            uint32_t number = p->rows.items[side == PL_DIFF_A ? p->rows.count - 1 - i : i];
            if (!is_open(p, number, side))
                continue;
            pl_diff_row row = diff->rows.items[number];
            uint64_t key = pl_hash_number(
                hash_excess(diff, number, side),
                signatures ? pl_hash_number(signatures[row.stack], row.labels) : row.stack);
            uint32_t partner = side == PL_DIFF_B ? dequeue(&q, key, p->is_taken) : 0;
            if (side == PL_DIFF_A)
                enqueue(&q, key, number);
            else if (partner && partner != number)
                move(p, partner, PL_DIFF_A, number);
        }
    }
}

/* Where a label was dropped, several rows have become one. */
static void pair_with_fewer_labels(pairing *p, uint32_t number, pl_diff_side side)
{
    const pl_diff *diff = p->diff;
    pl_diff_row row = diff->rows.items[number];
    pl_diff_slice set = pl_diff_list_of(&diff->label_sets, row.labels);
    if (set.count > MOST_DROPPABLE_LABELS || !is_open(p, number, side) ||
        !is_only_in(diff, number, side))
        return;
    for (size_t dropped = 0; dropped < set.count; dropped++) {
        uint32_t rest[MOST_DROPPABLE_LABELS];
        memcpy(rest, set.items, set.count * sizeof *rest);
        memmove(rest + dropped, rest + dropped + 1, (set.count - dropped - 1) * sizeof *rest);
        uint32_t labels =
            pl_find_number(&diff->label_sets, pl_key_of(rest, (set.count - 1) * sizeof *rest));
        uint32_t other = labels != 0 || set.count == 1
                             ? pl_map_get(&diff->row_numbers, pl_diff_both(row.stack, labels))
                             : 0;
        if (other && is_open(p, other, !side)) {
            move(p, number, side, other);
            return;
        }
    }
}

/* The outermost function. What is missing is like the "[unknown]" that a repair puts there. */
static uint64_t name_of(const pl_diff *diff, const uint32_t *outermost, const pl_diff_frame *frame)
{
    const pl_diff_line *line = pl_diff_object(&diff->lines, outermost[frame->lines]);
    return pl_diff_is_marker(diff, line->name) ||
                   pl_str_is(pl_diff_text(diff, line->name), "[unknown]")
               ? 0
               : line->name;
}

/* For each stack, a hash of its addresses or of its names. A frame without an address has its line
 * for one. */
static const uint64_t *sign_stacks(const pl_diff *diff, bool by_address)
{
    uint32_t *outermost = PL_NEW(diff->arena, uint32_t, diff->inlinings.links.count);
    for (size_t i = 1; i < diff->inlinings.links.count; i++) {
        pl_diff_link link = diff->inlinings.links.items[i];
        outermost[i] = link.previous ? outermost[link.previous] : link.item;
    }
    uint64_t *signatures = PL_NEW(diff->arena, uint64_t, diff->stacks.links.count);
    for (size_t i = 1; i < diff->stacks.links.count; i++) {
        pl_diff_link link = diff->stacks.links.items[i];
        const pl_diff_frame *frame = pl_diff_object(&diff->frames, link.item);
        const pl_diff_line *line = pl_diff_object(&diff->lines, outermost[frame->lines]);
        uint64_t place = frame->address ? frame->address : (uint64_t)line->line;
        if (!by_address || place == 0)
            place = name_of(diff, outermost, frame);
        signatures[i] = pl_hash_number(signatures[link.previous] + 1, place);
    }
    return signatures;
}

/* A stack is cut in two at each place, with and without the frame there. Two that share a cut
 * differ by one frame that was replaced, removed or put in. */
static void cut_stack(pairing *p, queue *q, uint32_t number, pl_diff_side side)
{
    const pl_diff *diff = p->diff;
    pl_diff_row row = diff->rows.items[number];
    uint64_t below = pl_hash_number(hash_excess(diff, number, side), row.labels);
    uint32_t stack = row.stack;
    for (uint32_t cuts = diff->stacks.links.items[stack].length + 1; cuts > 0 && p->steps-- > 0;
         cuts--) {
        pl_diff_link link = diff->stacks.links.items[stack];
        uint64_t keys[] = {pl_hash_number(below, link.previous), pl_hash_number(below, stack)};
        for (size_t i = 0; i < PL_COUNT_OF(keys); i++) {
            uint32_t partner = side == PL_DIFF_B ? dequeue(q, keys[i], p->is_taken) : 0;
            if (partner && partner != number) {
                move(p, partner, PL_DIFF_A, number);
                return;
            }
            if (side == PL_DIFF_A && q->links.count < MOST_WILDCARDS)
                enqueue(q, keys[i], number);
        }
        below = pl_hash_number(below + 1, link.item);
        stack = link.previous;
    }
}

void pl_diff_pair_rows(pl_diff *diff, pl_diff_numbers rows)
{
    if (rows.count < 2)
        return;
    pairing p = {diff, rows, PL_NEW(diff->arena, bool, diff->rows.count), .steps = MOST_STEPS};
    pair_alike(&p, NULL);
    for (pl_diff_side side = PL_DIFF_A; side < PL_DIFF_SIDES; side++)
        for (size_t i = 0; i < rows.count; i++)
            pair_with_fewer_labels(&p, rows.items[i], side);
    pair_alike(&p, sign_stacks(diff, true));
    pair_alike(&p, sign_stacks(diff, false));

    queue q = new_queue(diff->arena);
    for (pl_diff_side side = PL_DIFF_A; side < PL_DIFF_SIDES; side++)
        for (size_t i = 0; i < rows.count; i++)
            if (is_open(&p, rows.items[i], side))
                cut_stack(&p, &q, rows.items[i], side);
}
