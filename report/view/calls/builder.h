/* Adds documents to a call tree, one at a time. Its memory follows the tree, not the input. */
#ifndef PL_REPORT_VIEW_CALLS_BUILDER_H
#define PL_REPORT_VIEW_CALLS_BUILDER_H

#include "report/view/calls/filter.h"
#include "report/view/calls/frames.h"

typedef struct pl_tree_builder {
    pl_call_tree tree;
    size_t type;   /* the first that is asked for, or else the last */
    bool is_found; /* one is asked for */
    pl_frame_filters filters;

    pl_arena *arena;
    pl_keeping keeping;
    const char *value;
    pl_str declared_type;
    pl_frame_store frames;
    pl_lexicon type_keys;
    pl_map children;               /* by parent and frame */
    pl_map weights;                /* by type and node: positions, plus 1 */
    PL_VECTOR(uint64_t) last_seen; /* for each tally, in which of the stacks */
    uint64_t tallied_stacks;
} pl_tree_builder;

/* `value`, "name" or "name/unit", asks for a type. With NULL, the first document that has types
 * may, by declaring a default. */
pl_tree_builder *pl_start_tree(pl_merging merging, pl_keeping keeping, const char *value,
                               pl_arena *arena);

/* Applies each profile's drop_frames. The document may be broken. Frames that are not among
 * `originals` are marked as repaired, unless that is NULL. It clears `scratch`. */
void pl_add_to_tree(pl_tree_builder *builder, const pl_document *document,
                    const pl_originals *originals, pl_arena *scratch);

#endif
