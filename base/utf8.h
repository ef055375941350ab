/* UTF-8: checking it, and making foreign text safe to show. */
#ifndef PL_BASE_UTF8_H
#define PL_BASE_UTF8_H

#include "base/buffer.h"

/* How many bytes at the start of `text` are whole, valid characters. */
size_t pl_utf8_valid_prefix(pl_str text);

/* The first index from `from` whose text is not all ASCII, or else `count`. */
uint32_t pl_next_non_ascii(const pl_str *texts, uint32_t from, uint32_t count);

/* Takes the first character off valid text that is not empty. */
uint32_t pl_take_character(pl_str *text);

/* Writes up to four bytes, and returns their end. */
uint8_t *pl_write_character(uint8_t *to, uint32_t character);

static inline void pl_append_character(pl_buffer *out, uint32_t character)
{
    uint8_t *end = pl_write_character(pl_buffer_reserve(out, sizeof character), character);
    out->size = (size_t)(end - out->data);
}

/* Appends `text` with each invalid byte written as \xNN. A backslash is too, so that the original
 * can be recovered. */
void pl_append_reversible(pl_buffer *out, pl_str text);

/* Appends `text` with each invalid byte written as \xNN, and nothing else changed. */
void pl_append_valid(pl_buffer *out, pl_str text);

/* Whether it could steer a terminal, break the line or reorder it. */
bool pl_is_unprintable(uint32_t character);

/* Appends `text` with \xNN for invalid bytes, and for those of unprintable characters. */
void pl_append_printable(pl_buffer *out, pl_str text);

/* The same as a C string. */
const char *pl_printable(pl_arena *arena, pl_str text);

/* A printable C string of `text`, with its middle left out if it is long. */
const char *pl_excerpt(pl_arena *arena, pl_str text);

#endif
