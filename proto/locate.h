/* Where in the payload a place in the model came from. The decoder keeps no offsets, because a
 * healthy file never needs them; these walk the payload again instead. */
#ifndef PL_PROTO_LOCATE_H
#define PL_PROTO_LOCATE_H

#include "model/document.h"
#include "proto/layout.h"

typedef struct pl_position {
    const char *path; /* such as "sample[3].label[0].key"; "" if there is none */
    size_t offset;
} pl_position;

/* `place` counts rows as they were read. A field that the file leaves out has the offset of its
 * message, or PL_NO_OFFSET if that is the outermost. */
pl_position pl_locate_place(pl_str payload, const pl_layout *layout, size_t dataset, pl_place place,
                            pl_arena *arena);

/* The path of the field that starts at `offset`, or as much of it as can be told. */
pl_position pl_locate_offset(pl_str payload, const pl_layout *layout, size_t offset,
                             pl_arena *arena);

#endif
