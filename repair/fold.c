/* The stacks of each kind form trees, with a node only where a stack ends or two part. Some nodes
 * hold weight, and every sample goes to the nearest of those at or above its own. */
#include "repair/fold.h"

#include "repair/values.h"

enum {
    SLACK = 32,        /* one part in this many may move beyond the least */
    PRECISION = 64,    /* of the search for the weight that earns a caller its own sample */
    MOST_PRICINGS = 8, /* of the columns against each other */
    SLACK_STEP = 4,
};

/* A column's whole weight, in the units that shares are counted in. */
static const double WHOLE = 0x1p40;

typedef struct member {
    const uint32_t *root; /* just past its frames, which run from the leaf */
    uint32_t depth;
    uint32_t kind;
    uint32_t position;
    uint32_t node;
    uint32_t shared; /* with the one before it, as count_shared() */
} member;

/* Node 0 stands for none. */
typedef struct node {
    uint32_t parent;
    uint32_t depth;
    uint32_t resident; /* one more than the position of the first sample that ends here, or 0 */
    uint32_t rank;     /* among the nodes with residents, from the lightest */
    uint64_t weight;   /* of its residents */
    uint64_t size;
} node;

/* A node under one choice of what to fold. */
typedef struct outcome {
    uint64_t loose; /* the weight at or below it that has no home yet */
    uint32_t fork;  /* the deepest node above all of that; 0 if there is none */
    uint32_t home;
    uint32_t heir; /* of a home, as `resident` */
} outcome;

/* A way to say which stacks are light. */
typedef struct pricing {
    double *prices; /* of each whole column; they add up to 1 */
    bool is_per_byte;
} pricing;

typedef struct ranking {
    uint64_t weight; /* the bits of a double, which are in its order since it is not negative */
    uint32_t node;
} ranking;

struct pl_folder {
    pl_fold_request request;
    uint32_t types;
    const pl_sum *columns; /* the sum of |value| of each; NULL if nothing can be joined */
    member *members;
    node *nodes;
    uint32_t node_count;
    uint32_t *upwards; /* the nodes, each before its parent */
    uint32_t closed;
    ranking *ranked;
    ranking *spare; /* for sorting */
    uint32_t ranked_count;
    outcome *outcomes;
    pl_fate *fates;
};

/* ---- Sorting stacks ---- */

/* One for the kind, and then one for each frame from the root. The first `known` are shared. */
static uint32_t count_shared(const member *a, const member *b, uint32_t known)
{
    if (a->kind != b->kind)
        return 0;
    uint32_t most = PL_MIN(a->depth, b->depth);
    uint32_t depth = a->root == b->root ? most : known - (known > 0);
    while (depth < most && *(a->root - depth - 1) == *(b->root - depth - 1))
        depth++;
    return depth + 1;
}

static bool is_in_order(const member *a, const member *b, uint32_t shared)
{
    if (shared == 0)
        return a->kind < b->kind;
    if (shared > a->depth || shared > b->depth)
        return a->depth <= b->depth;
    return *(a->root - shared) < *(b->root - shared);
}

/* Merges the runs from `a` to `middle` and from there to `end`. The head of each knows what it
 * shares with the member written last, and the one that shares more is next. So frames that were
 * found equal are not read again. */
static void merge_runs(member *a, member *middle, member *end, member *out)
{
    member *b = middle;
    while (a < middle && b < end) {
        bool takes_a = a->shared > b->shared;
        if (a->shared == b->shared) {
            uint32_t shared = count_shared(a, b, a->shared);
            takes_a = is_in_order(a, b, shared);
            (takes_a ? b : a)->shared = shared;
        }
        *out++ = takes_a ? *a++ : *b++;
    }
    while (a < middle)
        *out++ = *a++;
    while (b < end)
        *out++ = *b++;
}

/* By kind, then by stack from the root; equals keep their order. Returns one of the two arrays. */
static member *sort_members(member *from, member *to, size_t count)
{
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t at = 0; at < count; at += 2 * run)
            merge_runs(from + at, from + PL_MIN(at + run, count),
                       from + PL_MIN(at + 2 * run, count), to + at);
        member *merged = to;
        to = from;
        from = merged;
    }
    return from;
}

/* ---- The trees ---- */

static uint32_t add_node(pl_folder *folder, uint32_t parent, uint32_t depth)
{
    folder->nodes[++folder->node_count] = (node){.parent = parent, .depth = depth};
    return folder->node_count;
}

/* Closes the nodes from `open` up that lie below `depth`, and returns the node at that depth, which
 * is added if two stacks part there. Depth 0 closes the tree. */
static uint32_t climb(pl_folder *folder, uint32_t open, uint32_t depth)
{
    while (open && (depth == 0 || folder->nodes[open].depth > depth)) {
        node *child = &folder->nodes[open];
        if (folder->nodes[child->parent].depth < depth)
            child->parent = add_node(folder, child->parent, depth);
        folder->upwards[folder->closed++] = open;
        open = child->parent;
    }
    return open;
}

static void grow_trees(pl_folder *folder)
{
    uint32_t open = 0;
    for (uint32_t i = 0; i < folder->request.count; i++) {
        member *next = &folder->members[i];
        bool is_akin = next->shared > 0;
        uint32_t depth = next->shared - is_akin;
        if (!is_akin || depth < next->depth) {
            open = add_node(folder, climb(folder, open, depth), next->depth);
            folder->nodes[open].resident = next->position + 1;
        }
        next->node = open;
    }
    climb(folder, open, 0);
}

/* ---- Weights ---- */

/* Each column's sum of |value|; NULL if one is so large that joining samples could overflow. */
static const pl_sum *weigh_columns(const pl_fold_request *request, uint32_t types)
{
    pl_sum *weights = PL_NEW(request->equality->arena, pl_sum, types);
    for (uint32_t i = 0; i < request->count; i++) {
        pl_entries entries = pl_entries_of(request->equality->data, request->samples[i], types);
        for (uint32_t k = 0; k < entries.count && k * entries.stride < types; k++)
            pl_sum_add_magnitude(&weights[k * entries.stride], pl_entry(&entries, k));
    }
    for (uint32_t type = 0; type < types; type++)
        if (!pl_sum_fits_int64(weights[type]))
            return NULL;
    return weights;
}

/* Adds to `shares` what a sample has of each column. */
static void add_shares(const pl_folder *folder, uint32_t position, double *shares)
{
    pl_entries entries = pl_entries_of(folder->request.equality->data,
                                       folder->request.samples[position], folder->types);
    for (uint32_t k = 0; k < entries.count && k * entries.stride < folder->types; k++)
        if (pl_entry(&entries, k) != 0)
            shares[k * entries.stride] += (double)pl_magnitude(pl_entry(&entries, k)) /
                                          (double)folder->columns[k * entries.stride].low;
}

static uint64_t weight_of(const pl_folder *folder, uint32_t position, const double *prices)
{
    pl_entries entries = pl_entries_of(folder->request.equality->data,
                                       folder->request.samples[position], folder->types);
    double weight = 0;
    for (uint32_t k = 0; k < entries.count && k * entries.stride < folder->types; k++)
        if (pl_entry(&entries, k) != 0)
            weight += prices[k * entries.stride] * (double)pl_magnitude(pl_entry(&entries, k)) /
                      (double)folder->columns[k * entries.stride].low;
    return (uint64_t)(weight * WHOLE);
}

/* A radix sort, in which equals keep their order. */
static void sort_rankings(pl_folder *folder)
{
    for (int shift = 0; shift < 64; shift += 8) {
        ranking *from = folder->ranked;
        uint32_t starts[UINT8_MAX + 2] = {0};
        for (uint32_t i = 0; i < folder->ranked_count; i++)
            starts[(uint8_t)(from[i].weight >> shift) + 1]++;
        for (int byte = 1; byte <= UINT8_MAX; byte++)
            starts[byte] += starts[byte - 1];
        for (uint32_t i = 0; i < folder->ranked_count; i++)
            folder->spare[starts[(uint8_t)(from[i].weight >> shift)]++] = from[i];
        folder->ranked = folder->spare;
        folder->spare = from;
    }
}

static void rank_nodes(pl_folder *folder, pricing way)
{
    for (uint32_t at = 1; at <= folder->node_count; at++)
        folder->nodes[at].weight = 0;
    for (uint32_t i = 0; i < folder->request.count; i++) {
        const member *next = &folder->members[i];
        folder->nodes[next->node].weight += weight_of(folder, next->position, way.prices);
        folder->nodes[next->node].size =
            way.is_per_byte ? folder->request.sizes[next->position] : 1;
    }
    folder->ranked_count = 0;
    /* Of equals a callee goes first, since its caller may then take it without moving. */
    for (uint32_t at = folder->node_count; at > 0; at--) {
        const node *here = &folder->nodes[at];
        if (!here->resident)
            continue;
        double weight = (double)here->weight / (double)here->size;
        ranking *next = &folder->ranked[folder->ranked_count++];
        memcpy(&next->weight, &weight, sizeof weight);
        next->node = at;
    }
    sort_rankings(folder);
    for (uint32_t rank = 0; rank < folder->ranked_count; rank++)
        folder->nodes[folder->ranked[rank].node].rank = rank;
}

pl_folder *pl_new_folder(const pl_fold_request *request)
{
    const pl_dataset *data = request->equality->data;
    pl_arena *arena = request->equality->arena;
    size_t most_nodes = 2 * (size_t)request->count + 1;
    pl_folder *folder = PL_NEW(arena, pl_folder, 1);
    *folder = (pl_folder){
        .request = *request,
        .members = PL_NEW(arena, member, request->count),
        .nodes = PL_NEW(arena, node, most_nodes),
        .upwards = PL_NEW(arena, uint32_t, most_nodes),
        .ranked = pl_alloc(arena, request->count, sizeof(ranking)),
        .spare = pl_alloc(arena, request->count, sizeof(ranking)),
        .outcomes = PL_NEW(arena, outcome, most_nodes),
        .fates = PL_NEW(arena, pl_fate, request->count),
    };

    folder->types = PL_MAX(data->profiles.sample_types[request->profile].count, 1);
    folder->columns = weigh_columns(request, folder->types);
    const uint32_t *frames = pl_first_equal(request->equality, PL_FRAMES);
    for (uint32_t i = 0; i < request->count; i++) {
        pl_span stack = pl_sample_frames(data, request->samples[i]);
        folder->members[i] =
            (member){.root = stack.count > 0 ? frames + stack.start + stack.count : NULL,
                     .depth = stack.count,
                     .kind = folder->columns ? request->kinds[i] : i,
                     .position = i};
    }
    folder->members = sort_members(folder->members, pl_alloc(arena, request->count, sizeof(member)),
                                   request->count);
    grow_trees(folder);
    return folder;
}

/* ---- Choosing ---- */

/* A node is a home if its residents are not among the `light` lightest, or if it is where `enough`
 * loose weight meets. What is still loose at a root stays where it forks. */
static void find_homes(pl_folder *folder, uint32_t light, uint64_t enough)
{
    outcome *outcomes = folder->outcomes;
    memset(outcomes, 0, ((size_t)folder->node_count + 1) * sizeof *outcomes);
    for (uint32_t i = 0; i < folder->node_count; i++) {
        uint32_t at = folder->upwards[i];
        const node *here = &folder->nodes[at];
        outcome *own = &outcomes[at];
        own->loose += here->weight;
        own->fork = here->resident ? at : own->fork;
        if (!own->fork)
            continue;
        if ((here->resident && here->rank >= light) || own->loose >= enough || !here->parent) {
            outcomes[own->fork].home = own->fork;
            continue;
        }
        outcome *above = &outcomes[here->parent];
        above->loose += own->loose;
        above->fork = above->fork ? here->parent : own->fork;
    }
    for (uint32_t i = folder->node_count; i-- > 0;) {
        uint32_t at = folder->upwards[i];
        outcomes[at].heir = folder->nodes[at].resident;
        if (!outcomes[at].home)
            outcomes[at].home = outcomes[folder->nodes[at].parent].home;
    }
}

static const pl_fate *try_folding(pl_folder *folder, uint32_t light, uint64_t enough)
{
    find_homes(folder, light, enough);
    for (uint32_t i = 0; i < folder->request.count; i++) {
        const member *next = &folder->members[i];
        uint32_t home = folder->outcomes[next->node].home;
        uint32_t *heir = &folder->outcomes[home].heir;
        *heir = *heir ? *heir : next->position + 1;
        folder->fates[next->position] = (pl_fate){*heir - 1, folder->nodes[home].depth};
    }
    return folder->request.fits(folder->request.context, folder->fates) ? folder->fates : NULL;
}

const pl_fate *pl_fold_nothing(pl_folder *folder)
{
    return try_folding(folder, 0, UINT64_MAX);
}

const pl_fate *pl_fold_everything(pl_folder *folder)
{
    return try_folding(folder, UINT32_MAX, UINT64_MAX);
}

static uint32_t fewest_to_fold(pl_folder *folder)
{
    uint32_t high = folder->ranked_count;
    for (uint32_t low = 0; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (try_folding(folder, middle, UINT64_MAX))
            high = middle;
        else
            low = middle + 1;
    }
    return high;
}

/* Sets the share of each column that the last try moves, and returns the greatest. */
static double find_moved_shares(const pl_folder *folder, double *shares)
{
    memset(shares, 0, folder->types * sizeof *shares);
    for (uint32_t i = 0; i < folder->request.count; i++) {
        const member *next = &folder->members[i];
        if (folder->outcomes[next->node].home != next->node)
            add_shares(folder, next->position, shares);
    }
    double greatest = 0;
    for (uint32_t type = 0; type < folder->types; type++)
        greatest = PL_MAX(greatest, shares[type]);
    return greatest;
}

/* Makes cheaper the columns that moved less than others. Returns whether any did, by much. */
static bool reprice(const pl_folder *folder, double *prices, const double *shares, double greatest)
{
    bool is_uneven = false;
    double sum = 0;
    for (uint32_t type = 0; greatest > 0 && type < folder->types; type++) {
        is_uneven |= folder->columns[type].low > 0 && shares[type] < greatest - greatest / SLACK;
        prices[type] *= 1 + 3 * shares[type] / greatest;
        sum += prices[type];
    }
    for (uint32_t type = 0; is_uneven && type < folder->types; type++)
        prices[type] /= sum;
    return is_uneven;
}

/* Ranks the nodes in the best way found, and returns the greatest share that it moves. */
static double choose_ranking(pl_folder *folder, double *shares)
{
    pl_arena *arena = folder->request.equality->arena;
    pricing best = {PL_NEW(arena, double, folder->types), false};
    pricing way = {PL_NEW(arena, double, folder->types), false};
    double least = 2;
    for (int unit = 0; unit < (folder->request.sizes ? 2 : 1); unit++) {
        way.is_per_byte = unit == 1;
        for (uint32_t type = 0; type < folder->types; type++)
            way.prices[type] = 1.0 / folder->types;
        for (int round = 0; round < MOST_PRICINGS; round++) {
            rank_nodes(folder, way);
            try_folding(folder, fewest_to_fold(folder), UINT64_MAX);
            double moved = find_moved_shares(folder, shares);
            if (moved < least) {
                least = moved;
                best.is_per_byte = way.is_per_byte;
                memcpy(best.prices, way.prices, folder->types * sizeof *way.prices);
            }
            if (!reprice(folder, way.prices, shares, moved))
                break;
        }
    }
    rank_nodes(folder, best);
    return least;
}

/* Folds `spare` more weight than the `light` lightest, and gives the room to the callers where most
 * gathers. */
static const pl_fate *try_nearer_callers(pl_folder *folder, uint32_t light, uint64_t spare)
{
    for (; light < folder->ranked_count; light++) {
        uint64_t weight = folder->nodes[folder->ranked[light].node].weight;
        if (weight > spare)
            break;
        spare -= weight;
    }
    uint64_t high = (uint64_t)(2 * WHOLE);
    for (uint64_t low = 0; high - low > high / PRECISION + 1;) {
        uint64_t middle = low == 0 ? high / PRECISION + 1 : low + (high - low) / 2;
        if (try_folding(folder, light, middle))
            high = middle;
        else
            low = middle;
    }
    return try_folding(folder, light, high);
}

const pl_fate *pl_fold_lightest(pl_folder *folder)
{
    if (!folder->columns)
        return pl_fold_nothing(folder);
    double *shares = PL_NEW(folder->request.equality->arena, double, folder->types);
    double least = choose_ranking(folder, shares);
    uint32_t fewest = fewest_to_fold(folder);
    if (!try_folding(folder, fewest, UINT64_MAX))
        return NULL;

    uint64_t moved = 0;
    for (uint32_t at = 1; at <= folder->node_count; at++)
        moved += folder->outcomes[at].home != at ? folder->nodes[at].weight : 0;
    for (uint64_t slack = SLACK; slack <= (uint64_t)SLACK * SLACK; slack *= SLACK_STEP)
        if (try_nearer_callers(folder, fewest, moved / slack) &&
            find_moved_shares(folder, shares) <= least + least / SLACK)
            return folder->fates;
    return try_folding(folder, fewest, UINT64_MAX);
}
