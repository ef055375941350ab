/* Taking values from a JSON text that is sound, and saying where one is not what it must be. A
 * value is its characters in the text. After the first problem every list reads as empty. */
#ifndef PL_PROTO_EDITABLE_CURSOR_H
#define PL_PROTO_EDITABLE_CURSOR_H

#include "base/buffer.h"

typedef struct pl_cursor {
    pl_str text;
    pl_arena *arena;
    const char *problem; /* printable, with its line */
} pl_cursor;

typedef struct pl_integer_range {
    int64_t least; /* not above 0 */
    uint64_t most;
} pl_integer_range;

static inline bool pl_opens_with(pl_str value, char bracket)
{
    return value.size > 0 && value.data[0] == (uint8_t)bracket;
}

void pl_fail_at(pl_cursor *cursor, pl_str value, const char *format, ...) PL_PRINTF(3, 4);

/* Says that `name` takes what is `wanted`, and what it has instead. */
void pl_fail_to_be(pl_cursor *cursor, pl_str value, const char *name, const char *wanted);

/* Says that `owner` has no such key, and lists the `keys` that it has, which end with NULL. */
void pl_fail_at_key(pl_cursor *cursor, pl_str key, const char *owner, const char *const *keys);

/* Takes the next value off the inside of an array, or the next key or value off an object's. */
bool pl_next_item(const pl_cursor *cursor, pl_str *rest, pl_str *value);

/* These fail unless the value is of their kind. The first two return what is inside. */
pl_str pl_want_array(pl_cursor *cursor, pl_str value, const char *name);
pl_str pl_want_object(pl_cursor *cursor, pl_str value, const char *name);
pl_str pl_want_string(pl_cursor *cursor, pl_str value, const char *name);
bool pl_want_flag(pl_cursor *cursor, pl_str value, const char *name);

/* Signed or not, as a number or in a string, where it may be hex. */
uint64_t pl_want_integer(pl_cursor *cursor, pl_str value, const char *name);
uint64_t pl_want_within(pl_cursor *cursor, pl_str value, const char *name, pl_integer_range range);
uint64_t pl_want_at_most(pl_cursor *cursor, pl_str value, const char *name, uint64_t most);

/* Appends the bytes that a string has in hex. */
void pl_want_hex(pl_cursor *cursor, pl_buffer *out, pl_str value, const char *name);

/* Stores the value of each of `keys`, which end with NULL, or an empty one if it is absent. It
 * fails at any other key but a comment, and at one that comes twice. */
void pl_want_members(pl_cursor *cursor, pl_str object, const char *name, const char *const *keys,
                     pl_str *values);

#define PL_KEY_COMMENT "@comment"

#endif
