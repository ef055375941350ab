/* All of a profile but its samples and types, on its way between dialects. */
#ifndef PL_TRANSFORM_HEADER_H
#define PL_TRANSFORM_HEADER_H

#include "transform/copy.h"

typedef struct pl_header {
    int64_t time;
    int64_t duration;
    int64_t period;
    bool has_period_type;
    pl_word period_name;
    pl_word period_unit;
    int64_t period_temporality;
    /* 0 where the target has them as attributes. */
    pl_word drop_frames;
    pl_word keep_frames;
    pl_word doc_url;
} pl_header;

/* Leaves the profile's attributes in the draft's `list`, and its comments in `comments`, as the
 * target would have them. */
pl_header pl_read_header(pl_copier *copier, uint32_t profile);

void pl_write_header(pl_draft *out, uint32_t profile, const pl_header *header);

/* Adds a column's type to the draft's sample types. */
void pl_copy_type(pl_copier *copier, pl_value_column column);

#endif
