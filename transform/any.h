/* Rewriting AnyValues that hold no string indices. */
#ifndef PL_TRANSFORM_ANY_H
#define PL_TRANSFORM_ANY_H

#include "model/any_value.h"

/* Takes the next item off the content of an array or of a list of pairs. */
bool pl_take_item(pl_str *content, pl_str *item);

/* Appends a value in one spelling, so that equal values have equal bytes. Returns how many unknown
 * fields it left out. */
uint64_t pl_append_canonical(pl_buffer *out, pl_str value);

/* Appends a value as JSON would have it, with bytes in hex. Only what is nested is quoted. */
void pl_append_rendered(pl_buffer *out, pl_any any);

#endif
