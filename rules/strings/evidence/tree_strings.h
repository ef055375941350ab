/* String 0 of a call tree, whose strings are followed by some that the file does not index. */
#ifndef PL_RULES_STRINGS_EVIDENCE_TREE_STRINGS_H
#define PL_RULES_STRINGS_EVIDENCE_TREE_STRINGS_H

#include "repair/edit.h"

/* What the indices call the first string: the way by which more of them lead to a text. */
pl_count_from pl_how_tree_counts_strings(const pl_dataset *data);

/* As pl_insert_null_row(), for those strings. */
void pl_insert_tree_string_zero(pl_dataset *data);

#endif
