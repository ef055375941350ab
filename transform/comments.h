/* Adding comments to profiles. */
#ifndef PL_TRANSFORM_COMMENTS_H
#define PL_TRANSFORM_COMMENTS_H

#include "model/dataset.h"

/* The attribute of a profile that holds its comments, in layouts without a field for them. */
#define PL_KEY_COMMENT "pprof.profile.comment"

/* Appends the lines to the comments of every profile. Returns whether any could hold them. */
bool pl_add_comments(pl_dataset *data, const pl_str *lines, uint32_t count, pl_arena *scratch);

#endif
