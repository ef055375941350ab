/* Numbers as JSON spells them, exactly and whatever the locale. */
#ifndef PL_PROTO_JSON_NUMBER_H
#define PL_PROTO_JSON_NUMBER_H

#include "base/buffer.h"

typedef struct pl_json_integer {
    uint64_t magnitude;
    bool is_negative;
} pl_json_integer;

/* False unless `text` is a whole number of up to 64 bits. 1e3 and 1.0 are. */
bool pl_json_read_integer(pl_str text, pl_json_integer *integer);

/* Reads a number, NaN, Infinity or -Infinity. False for a number too large for a double. */
bool pl_json_read_double(pl_str text, double *value);

void pl_json_append_integer(pl_buffer *out, pl_json_integer integer);

/* Appends a number that reads back as `value`, or one of the three names in quotes. */
void pl_json_append_double(pl_buffer *out, double value);

#endif
