#include "report/view/calls/tree.h"

#include <stdlib.h>

#include "report/view/amount.h"
#include "report/view/calls/words.h"

enum {
    LONGEST_COMPARED = 256, /* of a name, which may be that of many nodes */
};

pl_weighing pl_weigh_tree(const pl_call_tree *tree, size_t type, pl_arena *arena)
{
    size_t count = tree->nodes.count;
    pl_weighing w = {PL_NEW(arena, pl_sum, count), PL_NEW(arena, pl_sum, count),
                     PL_NEW(arena, bool, count)};
    for (size_t i = 0; i < tree->types.items[type].weights.count; i++) {
        pl_weight weight = tree->types.items[type].weights.items[i];
        w.flat[weight.node] = w.cumulative[weight.node] = weight.value;
        w.is_live[weight.node] = !pl_is_zero(weight.value);
    }
    for (size_t node = count - 1; node > PL_ROOT; node--) {
        uint32_t parent = tree->nodes.items[node].parent;
        pl_sum_add_sum(&w.cumulative[parent], w.cumulative[node]);
        w.is_live[parent] |= w.is_live[node];
    }
    return w;
}

typedef struct sibling {
    const pl_sum *weight;
    const pl_str *name;
    uint32_t node;
} sibling;

static int compare_siblings(const void *left, const void *right)
{
    const sibling *a = left;
    const sibling *b = right;
    int order = pl_compare_magnitudes(*b->weight, *a->weight);
    order = order ? order
                  : pl_compare_text(pl_str_head(*a->name, LONGEST_COMPARED),
                                    pl_str_head(*b->name, LONGEST_COMPARED));
    return order ? order : PL_COMPARE(a->node, b->node);
}

/* The live children of node n are children[ends[n - 1]] up to children[ends[n]]. */
typedef struct families {
    uint32_t *ends;
    uint32_t *children;
} families;

static families gather_families(const pl_call_tree *tree, const bool *is_live, pl_arena *arena)
{
    uint32_t count = (uint32_t)tree->nodes.count;
    families all = {PL_NEW(arena, uint32_t, (size_t)count + 1),
                    pl_alloc(arena, count, sizeof(uint32_t))};
    for (uint32_t node = 1; node < count; node++)
        all.ends[tree->nodes.items[node].parent + 1] += is_live[node];
    for (uint32_t node = 1; node < count; node++)
        all.ends[node] += all.ends[node - 1];
    for (uint32_t node = 1; node < count; node++)
        if (is_live[node])
            all.children[all.ends[tree->nodes.items[node].parent]++] = node;
    return all;
}

pl_tour pl_tour_tree(const pl_call_tree *tree, const pl_weighing *weighing, pl_sibling_order order,
                     pl_arena *arena)
{
    families all = gather_families(tree, weighing->is_live, arena);
    size_t room = (size_t)all.ends[tree->nodes.count - 1] + 1;
    pl_tour tour = {pl_alloc(arena, room, sizeof(pl_visit)), 0, room};
    pl_tour pending = {0};
    PL_VECTOR(sibling) family = {0};
    PL_PUSH(arena, pending) = (pl_visit){PL_ROOT, 0};
    while (pending.count > 0) {
        pl_visit visit = tour.items[tour.count++] = pending.items[--pending.count];
        family.count = 0;
        for (uint32_t i = visit.node ? all.ends[visit.node - 1] : 0; i < all.ends[visit.node];
             i++) {
            uint32_t child = all.children[i];
            PL_PUSH(arena, family) =
                (sibling){&weighing->cumulative[child], &pl_frame_at(tree, child)->name, child};
        }
        if (order == PL_HEAVIEST_FIRST && family.count > 1)
            qsort(family.items, family.count, sizeof *family.items, compare_siblings);
        for (size_t i = family.count; i-- > 0;)
            PL_PUSH(arena, pending) = (pl_visit){family.items[i].node, visit.depth + 1};
    }
    return tour;
}
