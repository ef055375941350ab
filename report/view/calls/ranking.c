#include "report/view/calls/ranking.h"

#include <stdlib.h>

#include "report/view/amount.h"
#include "report/view/calls/words.h"

static int compare_ranks(const void *left, const void *right)
{
    const pl_rank *a = left;
    const pl_rank *b = right;
    int order = pl_compare_magnitudes(b->flat, a->flat);
    order = order ? order : pl_compare_magnitudes(b->cumulative, a->cumulative);
    order = order ? order : pl_compare_text(a->frame->name, b->frame->name);
    return order ? order : PL_COMPARE(a->frame, b->frame);
}

/* In a tour, the nodes below one come right after it. So a node is a recursive call just if it
 * comes before the end of those below the frame's last outermost call. */
static void add_up(const pl_call_tree *tree, const pl_weighing *weighing, pl_rank *ranks,
                   pl_arena *arena)
{
    const pl_call_node *nodes = tree->nodes.items;
    uint32_t count = (uint32_t)tree->nodes.count;
    uint32_t *below = PL_NEW(arena, uint32_t, count);
    for (uint32_t node = count - 1; node > PL_ROOT; node--)
        below[nodes[node].parent] += weighing->is_live[node] ? 1 + below[node] : 0;

    uint32_t *ends = PL_NEW(arena, uint32_t, tree->frames.count);
    pl_tour tour = pl_tour_tree(tree, weighing, PL_AS_THEY_CAME, arena);
    for (uint32_t i = 1; i < tour.count; i++) {
        uint32_t node = tour.items[i].node;
        uint32_t frame = nodes[node].frame;
        pl_sum_add_sum(&ranks[frame].flat, weighing->flat[node]);
        if (i < ends[frame])
            continue;
        pl_sum_add_sum(&ranks[frame].cumulative, weighing->cumulative[node]);
        ends[frame] = i + 1 + below[node];
    }
}

pl_ranking pl_rank_frames(const pl_call_tree *tree, size_t type, pl_arena *arena)
{
    pl_ranking ranking = {PL_NEW(arena, pl_rank, tree->frames.count), 0, tree->frames.count};
    pl_weighing weighing = pl_weigh_tree(tree, type, arena);
    for (size_t frame = 1; frame < tree->tallies.count; frame++) {
        const pl_tally *tally = &tree->tallies.items[frame];
        if (tally->type == type)
            ranking.items[frame] = (pl_rank){NULL, tally->flat, tally->cumulative};
    }
    add_up(tree, &weighing, ranking.items, arena);
    for (size_t frame = 1; frame < tree->frames.count; frame++) {
        pl_rank rank = ranking.items[frame];
        rank.frame = &tree->frames.items[frame];
        if (!pl_is_zero(rank.flat) || !pl_is_zero(rank.cumulative))
            ranking.items[ranking.count++] = rank;
    }
    qsort(ranking.items, ranking.count, sizeof *ranking.items, compare_ranks);
    return ranking;
}
