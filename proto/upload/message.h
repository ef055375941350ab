/* Reading and changing single fields of a message, in protobuf or in its JSON form. All that a
 * change does not name stays byte for byte as it was. */
#ifndef PL_PROTO_UPLOAD_MESSAGE_H
#define PL_PROTO_UPLOAD_MESSAGE_H

#include "base/buffer.h"

typedef enum pl_shape {
    PL_SHAPE_MESSAGE,
    PL_SHAPE_TEXT,
    PL_SHAPE_BYTES,
    PL_SHAPE_NUMBER,
} pl_shape;

typedef struct pl_member {
    unsigned number;
    const char *name;
    const char *json_name; /* if that differs; JSON may have either */
    pl_shape shape;
    bool is_repeated;
} pl_member;

typedef struct pl_syntax {
    bool is_json; /* then a message is an object, with no space before it */
    pl_arena *arena;
    const char *fault; /* the first that reading has met, or NULL */
} pl_syntax;

typedef PL_VECTOR(pl_str) pl_strs;

typedef struct pl_value_cursor {
    pl_syntax *syntax;
    const pl_member *member;
    pl_str rest;
} pl_value_cursor;

/* The values of a field one by one, as they are written. */
pl_value_cursor pl_find_values(pl_syntax *syntax, pl_str message, const pl_member *member);
bool pl_next_value(pl_value_cursor *cursor, pl_str *value);

/* What a field that is not repeated comes to, decoded; empty or 0 if it is absent. */
pl_str pl_value_of(pl_syntax *syntax, pl_str message, const pl_member *member);
uint64_t pl_number_of(pl_syntax *syntax, pl_str message, const pl_member *member);

/* `message`, which may be empty, with new content for a field: a list of messages, or one value
 * that is not encoded yet. An empty one in the list stands for a message without fields. */
pl_str pl_with_values(const pl_syntax *syntax, pl_str message, const pl_member *member,
                      pl_strs values);
pl_str pl_with_value(const pl_syntax *syntax, pl_str message, const pl_member *member,
                     pl_str value);

#endif
