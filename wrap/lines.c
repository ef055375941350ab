#include "wrap/lines.h"

enum {
    LONGEST_LINE = 64 << 10,
};

pl_str pl_skip_space(pl_str text)
{
    size_t start = pl_str_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    while (start < text.size && pl_is_space(text.data[start]))
        start++;
    return pl_str_skip(text, start);
}

pl_str pl_trim(pl_str text)
{
    while (text.size > 0 && pl_is_space(text.data[0]))
        text = pl_str_skip(text, 1);
    while (text.size > 0 && pl_is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

pl_str pl_take_until(pl_str *text, char separator)
{
    const uint8_t *end = text->size > 0 ? memchr(text->data, separator, text->size) : NULL;
    pl_str taken = end ? pl_str_between(text->data, end) : *text;
    *text = pl_str_skip(*text, taken.size + 1);
    return taken;
}

bool pl_take_line(pl_str *text, pl_str *line)
{
    const uint8_t *end =
        text->size > 0 ? memchr(text->data, '\n', PL_MIN(text->size, LONGEST_LINE)) : NULL;
    if (!end)
        return false;
    *line = pl_str_between(text->data, end);
    *text = pl_str_skip(*text, line->size + 1);
    while (line->size > 0 && pl_is_space(line->data[line->size - 1]))
        line->size--;
    return true;
}

bool pl_take_headers(pl_str *text, pl_str *headers)
{
    *headers = *text;
    for (pl_str line; pl_take_line(text, &line);) {
        if (line.size == 0) {
            headers->size -= text->size;
            return true;
        }
    }
    return false;
}

pl_str pl_header_value(pl_str headers, const char *name)
{
    pl_str value = {0};
    size_t size = strlen(name);
    for (pl_str line; pl_take_line(&headers, &line);)
        if (line.size > size && line.data[size] == ':' && pl_starts_in_any_case(line, name))
            value = pl_skip_space(pl_str_skip(line, size + 1));
    return value;
}

bool pl_starts_in_any_case(pl_str text, const char *prefix)
{
    for (size_t i = 0; prefix[i]; i++) {
        int character = i < text.size ? text.data[i] : 0;
        if ((character >= 'A' && character <= 'Z' ? character | 0x20 : character) != prefix[i])
            return false;
    }
    return true;
}
