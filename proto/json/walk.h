/* Stepping over the values of a JSON text without parsing them. It is safe on any bytes, but its
 * results mean something only for a text that is sound. */
#ifndef PL_PROTO_JSON_WALK_H
#define PL_PROTO_JSON_WALK_H

#include "base/buffer.h"

/* Takes the next key or value, as it is written, off the inside of an object or array. It is empty
 * at their end. */
pl_str pl_json_take_value(pl_str *rest);

static inline pl_str pl_json_inside(pl_str object_or_array)
{
    return pl_str_skip(object_or_array, 1);
}

/* What a string that is written with its quotes says. It is copied only if it has escapes. */
pl_str pl_json_string(pl_str value, pl_arena *arena);

/* NULL if `text` is one sound object; otherwise the end of a sentence about it: "is cut short". */
const char *pl_json_fault(pl_str text, pl_arena *arena);

#endif
