/* Where in the payload a place in the model came from. The decoder keeps no offsets, because a
 * healthy file never needs them; these walk the payload again instead. */
#ifndef PL_PROTO_LOCATE_H
#define PL_PROTO_LOCATE_H

#include "model/document.h"
#include "proto/layout.h"

typedef struct pl_query {
    size_t dataset;
    pl_place place; /* with the row that it had when read */
    pl_position *answer;
} pl_query;

/* Answers all queries in one walk, and reorders them. A field that the file leaves out has the
 * offset of its message, or PL_NO_OFFSET if that is the outermost. */
void pl_locate_places(pl_str payload, const pl_layout *layout, pl_query *queries, size_t count,
                      pl_arena *arena);

/* The path of the field that starts at `offset`, or as much of it as can be told. */
pl_position pl_locate_offset(pl_str payload, const pl_layout *layout, size_t offset,
                             pl_arena *arena);

#endif
