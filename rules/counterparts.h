/* What a --reference has for the mappings and functions of a profile. It may be NULL. */
#ifndef PL_RULES_COUNTERPARTS_H
#define PL_RULES_COUNTERPARTS_H

#include "model/link.h"

/* For each mapping, the reference's that it is, or PL_UNSET. Those of one size and offset pair off
 * in order if both sides have as many; otherwise only the main binary, which comes first, is
 * certain. */
pl_ref *pl_match_mappings(const pl_dataset *data, const pl_dataset *reference, pl_arena *arena);

/* From the number that a line holds for its function to the reference's function. Two locations are
 * the same if they have one address, within their mappings where those match, and nothing that is
 * left of their lines differs. If most that share an address do differ, it is another binary and
 * nothing matches. */
pl_map pl_match_functions(const pl_dataset *data, const pl_dataset *reference, pl_arena *arena);

#endif
