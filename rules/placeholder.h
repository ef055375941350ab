#ifndef PL_RULES_PLACEHOLDER_H
#define PL_RULES_PLACEHOLDER_H

#include "repair/edit.h"

/* For a reference to a string that is not there: unsets it, or gives it a name if it needs one. */
void pl_fix_by_placeholder(pl_editor *edit, pl_hit hit);

#endif
