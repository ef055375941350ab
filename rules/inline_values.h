/* Writing the value of an OTLP attribute in place, without the string table. */
#ifndef PL_RULES_INLINE_VALUES_H
#define PL_RULES_INLINE_VALUES_H

#include "repair/edit.h"

/* Makes the value at `place`, of a pair or of an attribute, this string. */
void pl_set_string_value(pl_editor *edit, pl_place place, pl_str text);

#endif
