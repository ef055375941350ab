#include "gate/log/text.h"

#include <stdio.h>

#include "base/utf8.h"

enum {
    ESCAPE_SIZE = 4,
    LONGEST_CHARACTER = 4,
};

/* The size of the first character, or 0 if it is invalid or unprintable. */
static size_t printable_size(const char *text)
{
    pl_str start = {(const uint8_t *)text, strnlen(text, LONGEST_CHARACTER)};
    start.size = pl_utf8_valid_prefix(start);
    pl_str rest = start;
    if (start.size == 0 || pl_is_unprintable(pl_take_character(&rest)))
        return 0;
    return start.size - rest.size;
}

void fit_text(char *out, size_t capacity, const char *text)
{
    static const char ellipsis[] = "\xe2\x80\xa6";
    size_t length = 0;
    size_t cut = 0;
    while (*text) {
        size_t size = printable_size(text);
        size_t written = size ? size : ESCAPE_SIZE;
        if (length + written >= capacity) {
            memcpy(out + cut, ellipsis, sizeof ellipsis);
            return;
        }
        if (size)
            memcpy(out + length, text, size);
        else
            snprintf(out + length, ESCAPE_SIZE + 1, "\\x%02x", (uint8_t)*text);
        text += PL_MAX(size, 1);
        length += written;
        if (length + sizeof ellipsis <= capacity)
            cut = length;
    }
    out[length] = '\0';
}

char *write_quoted(char *out, const char *text)
{
    *out++ = '"';
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            *out++ = '\\';
        *out++ = *text;
    }
    return stpcpy(out, "\"");
}
