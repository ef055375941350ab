/* The call tree that every view but the dump is drawn from: all records, profiles and sample types
 * of an input, added up. It owns its text, which is as the profile has it: any bytes at all. */
#ifndef PL_REPORT_VIEW_CALLS_TREE_H
#define PL_REPORT_VIEW_CALLS_TREE_H

#include "base/sum.h"

/* Which frames count as one. That one has the details of the first. */
typedef enum pl_merging {
    PL_MERGE_BY_NAME,
    PL_MERGE_BY_SYMBOL, /* as pprof does: by name before demangling, and nameless ones by binary */
    PL_MERGE_BY_PLACE,  /* only those that agree in everything */
} pl_merging;

/* What is kept of the samples' values, besides each type's totals. */
typedef enum pl_keeping {
    PL_KEEP_ALL_TYPES,
    PL_KEEP_ONE_TYPE,
    PL_KEEP_RANKS, /* enough to rank the frames by one type: most stacks get tallies, not nodes */
} pl_keeping;

/* One line of a location, or a location that has none. */
typedef struct pl_call_frame {
    pl_str name; /* never empty: a demangled function, else [file+0xoffset], else 0xaddress */
    pl_str file; /* of the source */
    pl_str binary;
    pl_str build_id;
    int64_t line;
    uint64_t address;
    bool is_named;    /* after a function */
    bool is_inlined;  /* into its caller */
    bool is_repaired; /* a fix made or changed it; only if the view asks to know */
} pl_call_frame;

enum {
    PL_ROOT = 0, /* the node above all stacks. Its frame, 0, is blank; it weighs the empty ones */
};

typedef struct pl_call_node {
    uint32_t parent; /* lower than the node itself, so a plain loop goes down or up the tree */
    uint32_t frame;
} pl_call_node;

typedef struct pl_weight {
    uint32_t node;
    pl_sum value;
} pl_weight;

typedef struct pl_call_type {
    pl_str name;
    pl_str unit;
    pl_sum total;
    pl_sum magnitude;             /* the sum of |value| over the samples */
    pl_sum base_magnitude;        /* the same over those that pprof -diff_base has subtracted */
    PL_VECTOR(pl_weight) weights; /* the own value of each node that has had one, in no order */
} pl_call_type;

/* What a frame weighs in the stacks that have no nodes. */
typedef struct pl_tally {
    pl_sum flat;
    pl_sum cumulative;
    size_t type; /* that it was last counted for */
} pl_tally;

typedef struct pl_call_tree {
    PL_VECTOR(pl_call_frame) frames;
    PL_VECTOR(pl_call_node) nodes; /* some may weigh nothing in any one type */
    PL_VECTOR(pl_call_type) types; /* in order of appearance */
    PL_VECTOR(pl_tally) tallies;   /* of the first so many frames */
} pl_call_tree;

/* One type's values, for each node. They may be negative. */
typedef struct pl_weighing {
    pl_sum *flat;
    pl_sum *cumulative;
    bool *is_live; /* the node, or one below it, has a flat value that is not 0 */
} pl_weighing;

pl_weighing pl_weigh_tree(const pl_call_tree *tree, size_t type, pl_arena *arena);

/* A node, as a walk comes to it. The root's children have depth 1. */
typedef struct pl_visit {
    uint32_t node;
    uint32_t depth;
} pl_visit;

typedef PL_VECTOR(pl_visit) pl_tour;

typedef enum pl_sibling_order {
    PL_AS_THEY_CAME,
    PL_HEAVIEST_FIRST, /* by |cumulative|, and then by name */
} pl_sibling_order;

/* The root and the live nodes, each before all that are below it. */
pl_tour pl_tour_tree(const pl_call_tree *tree, const pl_weighing *weighing, pl_sibling_order order,
                     pl_arena *arena);

static inline const pl_call_frame *pl_frame_at(const pl_call_tree *tree, uint32_t node)
{
    return &tree->frames.items[tree->nodes.items[node].frame];
}

/* What shares are of. As in pprof, that is the base of a comparison, or else all |values|. */
static inline pl_sum pl_whole_of(const pl_call_type *type)
{
    return pl_sum_equal(type->base_magnitude, (pl_sum){0}) ? type->magnitude : type->base_magnitude;
}

#endif
