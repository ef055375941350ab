/* A mapping's offset and range against the segments of its binary. */
#ifndef PL_RULES_BINARY_EVIDENCE_RANGE_H
#define PL_RULES_BINARY_EVIDENCE_RANGE_H

#include "model/binary.h"

enum {
    PL_PAGE = 4096, /* the smallest */
};

typedef struct pl_extent {
    uint64_t start;
    uint64_t size;
    uint64_t offset;
    bool is_exact; /* it is all of the executable memory that the kernel listed for the file */
} pl_extent;

/* Whether some bytes of the segment are in the mapping. */
bool pl_maps_segment(pl_extent mapping, const pl_segment *segment);

/* Whether the mapping is of the whole image, as where neighbours were merged. */
bool pl_spans_image(pl_extent mapping, const pl_image *image);

/* Why no loader can have made this mapping of code, or NULL. The image must have its offsets.
 * `*is_mixed_up` says whether the offset is the code's virtual address. */
const char *pl_range_problem(pl_extent mapping, const pl_image *image, bool *is_mixed_up,
                             pl_arena *arena);

#endif
