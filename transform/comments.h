/* Adding comments to profiles, and removing them. */
#ifndef PL_TRANSFORM_COMMENTS_H
#define PL_TRANSFORM_COMMENTS_H

#include "base/numbering.h"
#include "model/dataset.h"

/* The attribute of a profile that holds its comments, in layouts without a field for them. */
#define PL_KEY_PPROF_COMMENT "pprof.profile.comment"

/* How a comment that records a fix starts. */
#define PL_ANNOTATION "proflint fixed "

/* Appends the lines to the comments of every profile. Returns whether any could hold them. */
bool pl_add_comments(pl_dataset *data, const pl_str *lines, uint32_t count, pl_arena *scratch);

/* Removes the comments that have one of the texts, other than inside a longer word or number, and
 * returns how many. `lines` gets each, for as long as `scratch` lasts. No text is empty. Records of
 * fixes quote nothing, and stay. */
uint64_t pl_drop_quoting_comments(pl_dataset *data, const pl_numbering *texts, pl_numbering *lines,
                                  pl_arena *scratch);

#endif
