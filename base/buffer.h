/* Bytes and text that grow in an arena. */
#ifndef PL_BASE_BUFFER_H
#define PL_BASE_BUFFER_H

#include <stdarg.h>

#include "base/arena.h"

/* All zeros, with an arena, is an empty buffer. */
typedef struct pl_buffer {
    pl_arena *arena;
    uint8_t *data;
    size_t size;
    size_t capacity;
} pl_buffer;

void pl_buffer_grow(pl_buffer *buffer, size_t extra);

/* Makes room for `extra` more bytes and returns where they go. The caller advances `size`. */
static inline uint8_t *pl_buffer_reserve(pl_buffer *buffer, size_t extra)
{
    if (PL_UNLIKELY(extra >= buffer->capacity - buffer->size))
        pl_buffer_grow(buffer, extra);
    return buffer->data + buffer->size;
}

static inline pl_str pl_buffer_bytes(const pl_buffer *buffer)
{
    return (pl_str){buffer->data, buffer->size};
}

void pl_append(pl_buffer *buffer, pl_str bytes);
void pl_append_text(pl_buffer *buffer, const char *text);
void pl_append_format(pl_buffer *buffer, const char *format, ...) PL_PRINTF(2, 3);

/* The contents as a C string, valid until the next append. */
const char *pl_buffer_text(pl_buffer *buffer);

/* sprintf() into an arena. */
const char *pl_format(pl_arena *arena, const char *format, ...) PL_PRINTF(2, 3);
const char *pl_vformat(pl_arena *arena, const char *format, va_list arguments) PL_PRINTF(2, 0);

#endif
