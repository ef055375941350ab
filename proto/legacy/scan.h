/* Tokens of the legacy texts. Each pl_eat function takes its token off the front of `text`, or
 * takes nothing and returns false or an empty string. */
#ifndef PL_PROTO_LEGACY_SCAN_H
#define PL_PROTO_LEGACY_SCAN_H

#include "base/base.h"

#define PL_BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline bool pl_is_white(int byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline bool pl_is_lower_hex(int byte)
{
    return pl_is_digit(byte) || (byte >= 'a' && byte <= 'f');
}

static inline bool pl_is_any_hex(int byte)
{
    return pl_is_lower_hex(byte) || (byte >= 'A' && byte <= 'F');
}

static inline bool pl_is_in_lower_word(int byte)
{
    return byte == '_' || pl_is_digit(byte) || (byte >= 'a' && byte <= 'z');
}

static inline bool pl_is_visible(int byte)
{
    return !pl_is_white(byte);
}

static inline bool pl_eat(pl_str *text, const char *literal)
{
    if (!pl_str_starts_with(*text, literal))
        return false;
    *text = pl_str_skip(*text, strlen(literal));
    return true;
}

static inline pl_str pl_eat_while(pl_str *text, bool (*belongs)(int))
{
    size_t size = 0;
    while (size < text->size && belongs(text->data[size]))
        size++;
    pl_str run = pl_str_head(*text, size);
    *text = pl_str_skip(*text, size);
    return run;
}

/* Only U+0020, which is all that pprof allows within a row. */
static inline bool pl_eat_spaces(pl_str *text)
{
    size_t size = text->size;
    while (pl_eat(text, " "))
        continue;
    return text->size < size;
}

static inline bool pl_eat_white(pl_str *text)
{
    return pl_eat_while(text, pl_is_white).size > 0;
}

static inline pl_str pl_trim_white(pl_str text)
{
    pl_eat_white(&text);
    while (text.size > 0 && pl_is_white(text.data[text.size - 1]))
        text.size--;
    return text;
}

/* Up to a newline or the end. The newline is taken too, but not returned. */
pl_str pl_eat_line(pl_str *text);

/* All up to the end of the first `literal`. */
bool pl_eat_through(pl_str *text, const char *literal);

/* The four numbers of "n: b [n: b]" as written. Only the first two may have a sign. */
bool pl_eat_heap_pairs(pl_str *text, pl_str numbers[4]);

/* All up to the next place after the first byte where a number could start. */
void pl_eat_to_next_number(pl_str *text);

/* Splits at the first or the last `separator`; false, with nothing changed, if there is none. */
bool pl_split_first(pl_str text, char separator, pl_str *before, pl_str *after);
bool pl_split_last(pl_str text, char separator, pl_str *before, pl_str *after);

/* These fail unless all of the text is a number that fits. */
bool pl_parse_unsigned(pl_str digits, unsigned base, uint64_t *number);
bool pl_parse_decimal(pl_str text, int64_t *number);

/* As Go reads a literal: 0x starts hexadecimal, and 0 octal. */
bool pl_parse_literal(pl_str text, int64_t *number);

#endif
