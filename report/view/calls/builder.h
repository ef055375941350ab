/* Adds documents to a call tree, one at a time. Its memory follows the tree, not the input. */
#ifndef PL_REPORT_VIEW_CALLS_BUILDER_H
#define PL_REPORT_VIEW_CALLS_BUILDER_H

#include "report/view/calls/filter.h"
#include "report/view/calls/frames.h"

typedef struct pl_tree_builder {
    pl_call_tree tree;
    pl_str default_type; /* the first that was declared */
    pl_frame_filters filters;

    pl_arena *arena;
    pl_frame_store frames;
    pl_lexicon type_keys;
    pl_map children; /* by parent and frame */
    pl_map weights;  /* by type and node: positions, plus 1 */
} pl_tree_builder;

pl_tree_builder *pl_start_tree(pl_merging merging, pl_arena *arena);

/* Applies each profile's drop_frames. The document may be broken. Frames that are not among
 * `originals` are marked as repaired, unless that is NULL. It clears `scratch`. */
void pl_add_to_tree(pl_tree_builder *builder, const pl_document *document,
                    const pl_originals *originals, pl_arena *scratch);

#endif
