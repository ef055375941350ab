/* One protobuf message as an object of editable JSON and back, byte for byte, however damaged. */
#ifndef PL_PROTO_EDITABLE_MESSAGE_H
#define PL_PROTO_EDITABLE_MESSAGE_H

#include "base/buffer.h"
#include "proto/editable/cursor.h"
#include "proto/layout.h"

/* The keys for what the names of fields cannot say. */
#define PL_KEY_ORDER "@order"
#define PL_KEY_OTHER "@other"
#define PL_KEY_REST "@rest"
#define PL_KEY_EACH "@each"
#define PL_KEY_VALUE "@value"
#define PL_KEY_BITS "@bits"
#define PL_KEY_ESCAPED "@escaped"
#define PL_KEY_LENGTH "@length"
#define PL_KEY_LENGTH_BYTES "@length_bytes"

enum {
    PL_DEEPEST_EDITABLE = 48, /* messages; with their lists, jq 1.6 parses no more than 85 */
};

/* Lists of at least this many numbers are packed, unless they say otherwise. 0 is none. */
typedef uint64_t pl_packing;

static inline bool pl_is_packed(pl_packing packing, size_t count)
{
    return packing > 0 && count >= packing;
}

/* What the schema lets a field of integers or flags hold. */
pl_integer_range pl_range_of(const pl_field *field);

static inline bool pl_is_address(const pl_field *field)
{
    return field->column == PL_LOCATION_ADDRESS || field->column == PL_MAPPING_START ||
           field->column == PL_MAPPING_LIMIT || field->column == PL_MAPPING_OFFSET;
}

/* The packing that leaves the fewest exceptions at the start of `bytes`. */
pl_packing pl_usual_packing(const pl_message *message, pl_str bytes, pl_arena *scratch);

/* Appends an object whose opening brace is on a line of that indentation. */
void pl_write_editable_message(pl_buffer *out, const pl_message *message, pl_str bytes,
                               pl_packing packing, size_t indentation);

/* Appends the bytes that the object `value` stands for, unless the cursor fails. */
void pl_read_editable_message(pl_cursor *cursor, pl_buffer *out, const pl_message *message,
                              pl_str value, pl_packing packing);

/* Starts a line. */
static inline void pl_break_line(pl_buffer *out, size_t indentation)
{
    uint8_t *at = pl_buffer_reserve(out, 1 + 2 * indentation);
    *at = '\n';
    memset(at + 1, ' ', 2 * indentation);
    out->size += 1 + 2 * indentation;
}

/* As pl_write_varint(), but padded to `size` bytes if it has fewer. */
static inline uint8_t *pl_write_padded_varint(uint8_t *at, uint64_t value, size_t size)
{
    uint8_t *end = pl_write_varint(at, value);
    for (; (size_t)(end - at) < size; *end++ = 0)
        end[-1] |= 0x80;
    return end;
}

#endif
