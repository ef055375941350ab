#include "base/buffer.h"

#include <stdio.h>

void pl_buffer_grow(pl_buffer *buffer, size_t extra)
{
    size_t capacity = PL_MAX(2 * buffer->capacity, buffer->size + extra + 64);
    buffer->data = pl_alloc_copy(buffer->arena, buffer->data, buffer->size, capacity, 1);
    buffer->capacity = capacity;
}

void pl_append(pl_buffer *buffer, pl_str bytes)
{
    if (bytes.size == 0)
        return;
    memcpy(pl_buffer_reserve(buffer, bytes.size), bytes.data, bytes.size);
    buffer->size += bytes.size;
}

void pl_append_text(pl_buffer *buffer, const char *text)
{
    pl_append(buffer, pl_str_of(text));
}

PL_PRINTF(2, 0) static void append_vformat(pl_buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length <= 0)
        return;
    size_t size = (size_t)length;
    (void)vsnprintf((char *)pl_buffer_reserve(buffer, size + 1), size + 1, format, arguments);
    buffer->size += size;
}

void pl_append_format(pl_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_vformat(buffer, format, arguments);
    va_end(arguments);
}

const char *pl_buffer_text(pl_buffer *buffer)
{
    *pl_buffer_reserve(buffer, 1) = '\0';
    return (const char *)buffer->data;
}

const char *pl_vformat(pl_arena *arena, const char *format, va_list arguments)
{
    pl_buffer buffer = {.arena = arena};
    append_vformat(&buffer, format, arguments);
    return pl_buffer_text(&buffer);
}

const char *pl_format(pl_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = pl_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
