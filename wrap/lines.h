/* Lines and headers, as HTTP and MIME have them after a tool or a terminal has saved them. */
#ifndef PL_WRAP_LINES_H
#define PL_WRAP_LINES_H

#include "base/base.h"

static inline bool pl_is_space(int character)
{
    return character == ' ' || character == '\n' || character == '\r' || character == '\t';
}

/* Whether text in some encoding can have this byte. A terminal's text has escapes. */
static inline bool pl_is_text_byte(int byte)
{
    return byte >= ' ' || pl_is_space(byte) || byte == 0x1b;
}

/* Without the white space, or the byte order mark, that it starts with. */
pl_str pl_skip_space(pl_str text);

/* Without the white space at either end. */
pl_str pl_trim(pl_str text);

/* Takes all up to the first `separator`, or to the end, off `text`, and the separator with it. */
pl_str pl_take_until(pl_str *text, char separator);

/* Takes a line off `text`, without the white space that ends it. Returns false, and takes nothing,
 * if no newline comes within 64 KiB. */
bool pl_take_line(pl_str *text, pl_str *line);

/* Takes the lines up to a blank one off `text`. Returns false if that never comes. */
bool pl_take_headers(pl_str *text, pl_str *headers);

/* The value of the last header of that name, given in lower case; its data is NULL if none. */
pl_str pl_header_value(pl_str headers, const char *name);

/* `prefix` is in lower case. */
bool pl_starts_in_any_case(pl_str text, const char *prefix);

static inline bool pl_is_in_any_case(pl_str text, const char *word)
{
    return text.size == strlen(word) && pl_starts_in_any_case(text, word);
}

#endif
