/* Puts differences into words. */
#ifndef PL_TRANSFORM_DIFF_DESCRIBE_H
#define PL_TRANSFORM_DIFF_DESCRIBE_H

#include "transform/diff/atoms.h"

/* A word as printable text, which is cut if it is very long. */
const char *pl_diff_spell(const pl_diff *diff, uint64_t word, pl_arena *arena);

/* All of an item but its values. */
pl_diff_item pl_diff_describe_row(const pl_diff *diff, uint32_t row, pl_arena *arena);
pl_diff_item pl_diff_describe_change(const pl_diff *diff, const pl_diff_change *change,
                                     pl_arena *arena);

/* An item for each name whose facts differ. */
pl_diff_list pl_diff_describe_headers(const pl_diff *diff, size_t most, pl_arena *arena);

#endif
