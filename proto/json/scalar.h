/* One value of a field that is no message, from its token and back. */
#ifndef PL_PROTO_JSON_SCALAR_H
#define PL_PROTO_JSON_SCALAR_H

#include "proto/json/parse.h"
#include "proto/layout.h"

/* A value as the wire has it. Its type uses one of the two, and the other is zero. */
typedef struct pl_json_scalar {
    uint64_t number;
    pl_str bytes;
} pl_json_scalar;

typedef enum pl_json_reading {
    PL_JSON_UNFIT,
    PL_JSON_PROPER,
    PL_JSON_BASE64_ID,
    PL_JSON_ENUM_NAME,
} pl_json_reading;

/* The bytes of `value` are the token's, or replace those of `scratch`. */
pl_json_reading pl_json_read_scalar(pl_scalar type, const pl_json_token *token, pl_buffer *scratch,
                                    pl_json_scalar *value);

void pl_json_append_scalar(pl_buffer *out, pl_scalar type, pl_json_scalar value);

/* What the type takes, for a message: "a string". */
const char *pl_json_describe(pl_scalar type);

/* The wire type of one value of the field. */
static inline pl_wire_type pl_json_wire_type(const pl_field *field)
{
    if (field->kind == PL_FIELD_FIXED || field->kind == PL_FIELD_FIXEDS)
        return PL_WIRE_FIXED64;
    return field->message || field->scalar >= PL_STRING ? PL_WIRE_BYTES : PL_WIRE_VARINT;
}

#endif
