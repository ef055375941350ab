/* Restoring a profile that has no strings, for strings/lost and strings/table-missing. */
#ifndef PL_RULES_STRINGS_EVIDENCE_LOST_STRINGS_H
#define PL_RULES_STRINGS_EVIDENCE_LOST_STRINGS_H

#include "rules/known_types.h"

/* The cases of both rules. */
enum {
    PL_STRINGS_RESTORABLE,
    PL_STRINGS_UNDECIDED,
};

/* Flags the profile under the case that the evidence allows, and suggests what to do. When it is
 * true, call pl_say(). */
bool pl_flag_lost_strings(pl_check *check, uint32_t profile, pl_place place);

void pl_fix_lost_strings(pl_editor *edit, pl_hit hit);

#endif
