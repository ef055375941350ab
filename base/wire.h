/* The protobuf wire format: reading one field, writing one varint. Nothing here reads past `end`.
 */
#ifndef PL_BASE_WIRE_H
#define PL_BASE_WIRE_H

#include "base/base.h"

typedef enum pl_wire_type {
    PL_WIRE_VARINT = 0,
    PL_WIRE_FIXED64 = 1,
    PL_WIRE_BYTES = 2,
    PL_WIRE_FIXED32 = 5,
} pl_wire_type;

typedef enum pl_wire_status {
    PL_WIRE_OK,
    PL_WIRE_CUT,         /* the field runs past the end */
    PL_WIRE_LONG_VARINT, /* more than ten bytes */
    PL_WIRE_BAD_TYPE,    /* a group, which no profile format uses, or no wire type at all */
} pl_wire_status;

enum {
    PL_LONGEST_VARINT = 10,
    PL_GREATEST_FIELD = (1 << 29) - 1,
};

typedef struct pl_wire_field {
    uint64_t number;
    unsigned type;
    uint64_t value;         /* of a varint; the length of bytes */
    const uint8_t *content; /* after the tag and any length; it ends where the field does */
} pl_wire_field;

/* Reads a varint and advances *at. Padding is accepted, and bits past 64 are lost, as in pprof. */
PL_INLINE pl_wire_status pl_read_varint(const uint8_t **at, const uint8_t *end, uint64_t *value)
{
    const uint8_t *next = *at;
    if (PL_LIKELY(next < end && *next < 0x80)) {
        *value = *next;
        *at = next + 1;
        return PL_WIRE_OK;
    }
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 7 * PL_LONGEST_VARINT; shift += 7) {
        if (PL_UNLIKELY(next == end))
            return PL_WIRE_CUT;
        uint8_t byte = *next++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            *value = number;
            *at = next;
            return PL_WIRE_OK;
        }
    }
    return PL_WIRE_LONG_VARINT;
}

/* Reads a field and advances *at past it. On failure *at is somewhere inside the field, and what
 * was read of it is filled in. */
PL_INLINE pl_wire_status pl_read_field(const uint8_t **at, const uint8_t *end, pl_wire_field *field)
{
    uint64_t tag = 0;
    pl_wire_status status = pl_read_varint(at, end, &tag);
    *field = (pl_wire_field){.number = tag >> 3, .type = (unsigned)(tag & 7), .content = *at};
    if (PL_UNLIKELY(status != PL_WIRE_OK))
        return status;

    if (field->type == PL_WIRE_VARINT)
        return pl_read_varint(at, end, &field->value);
    if (PL_LIKELY(field->type == PL_WIRE_BYTES)) {
        status = pl_read_varint(at, end, &field->value);
        if (PL_UNLIKELY(status != PL_WIRE_OK))
            return status;
        field->content = *at;
    } else if (field->type == PL_WIRE_FIXED64 || field->type == PL_WIRE_FIXED32) {
        field->value = field->type == PL_WIRE_FIXED64 ? 8 : 4;
    } else {
        return PL_WIRE_BAD_TYPE;
    }
    if (PL_UNLIKELY(field->value > (uint64_t)(end - *at)))
        return PL_WIRE_CUT;
    *at += field->value;
    return PL_WIRE_OK;
}

/* The content of a field of type PL_WIRE_BYTES. */
static inline pl_str pl_field_bytes(const pl_wire_field *field)
{
    return (pl_str){field->content, (size_t)field->value};
}

static inline uint64_t pl_read_fixed64(const uint8_t *at)
{
    return at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 |
           (uint64_t)at[7] << 56;
}

/* The length before a record or a gRPC message, which is not protobuf's. */
static inline size_t pl_read_big_endian32(const uint8_t *at)
{
    return (size_t)at[0] << 24 | (size_t)at[1] << 16 | (size_t)at[2] << 8 | at[3];
}

static inline uint8_t *pl_write_fixed64(uint8_t *at, uint64_t value)
{
    for (unsigned shift = 0; shift < 64; shift += 8)
        *at++ = (uint8_t)(value >> shift);
    return at;
}

/* Takes the next field off `bytes`. False at their end, or at a field that cannot be read. */
static inline bool pl_take_field(pl_str *bytes, pl_wire_field *field)
{
    if (bytes->size == 0)
        return false;
    const uint8_t *at = bytes->data;
    const uint8_t *end = at + bytes->size;
    if (pl_read_field(&at, end, field) != PL_WIRE_OK)
        return false;
    *bytes = pl_str_between(at, end);
    return true;
}

/* Writes up to PL_LONGEST_VARINT bytes, and returns their end. */
PL_INLINE uint8_t *pl_write_varint(uint8_t *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

#endif
