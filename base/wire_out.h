/* Writing protobuf fields into a buffer. */
#ifndef PL_BASE_WIRE_OUT_H
#define PL_BASE_WIRE_OUT_H

#include "base/buffer.h"
#include "base/wire.h"

/* A tag and the varint after it: a whole number, or the length of what follows. */
PL_INLINE void pl_put_head(pl_buffer *out, size_t number, pl_wire_type type, uint64_t value)
{
    uint8_t *at = pl_buffer_reserve(out, (size_t)2 * PL_LONGEST_VARINT);
    at = pl_write_varint(pl_write_varint(at, number << 3 | type), value);
    out->size = (size_t)(at - out->data);
}

/* Starts a field whose length is not known yet, and returns where its content starts. */
PL_INLINE size_t pl_open_length(pl_buffer *out, size_t number)
{
    pl_put_head(out, number, PL_WIRE_BYTES, 0);
    return out->size;
}

/* Most records fit the one byte of length that was left for them; the others are moved up. */
PL_INLINE void pl_close_length(pl_buffer *out, size_t start)
{
    size_t length = out->size - start;
    if (PL_UNLIKELY(length >= 0x80)) {
        uint8_t varint[PL_LONGEST_VARINT];
        size_t extra = (size_t)(pl_write_varint(varint, length) - varint) - 1;
        pl_buffer_reserve(out, extra);
        memmove(out->data + start + extra, out->data + start, length);
        out->size += extra;
    }
    pl_write_varint(out->data + start - 1, length);
}

static inline void pl_put_bytes(pl_buffer *out, size_t number, pl_str bytes)
{
    pl_put_head(out, number, PL_WIRE_BYTES, bytes.size);
    pl_append(out, bytes);
}

static inline void pl_put_fixed64(pl_buffer *out, size_t number, uint64_t value)
{
    uint8_t *at = pl_buffer_reserve(out, PL_LONGEST_VARINT + sizeof value);
    at = pl_write_fixed64(pl_write_varint(at, number << 3 | PL_WIRE_FIXED64), value);
    out->size = (size_t)(at - out->data);
}

#endif
