/* Where string 0 is not empty, which references of 0 mean it and which are merely unset. */
#ifndef PL_RULES_STRINGS_EVIDENCE_STRING_ZERO_H
#define PL_RULES_STRINGS_EVIDENCE_STRING_ZERO_H

#include "model/table.h"

/* Whether a field that should never be blank is 0. */
bool pl_needs_string_zero(const pl_dataset *data);

/* The kinds of field that mean it, such as "a label key"; empty if there are none. */
const char *pl_name_string_zero_users(const pl_dataset *data, pl_arena *arena);

/* Points those fields at `moved`. Call it while string 0 still has its text. */
void pl_redirect_string_zero_users(pl_dataset *data, pl_ref moved);

#endif
