#include "proto/json/text.h"

#include "base/utf8.h"

#include "base/base64.h"

#define BOM "\xef\xbb\xbf"

enum {
    UNICODE_ESCAPE_SIZE = 6, /* \uXXXX */
    SHOWN_CHARACTERS = 24,
};

/* The characters that have a short escape, and the letter of each. */
static const char escaped[] = "\"\\\b\f\n\r\t";
static const char letters[] = "\"\\bfnrt";

size_t pl_json_skip_space(pl_str text, size_t at)
{
    while (at < text.size && (text.data[at] == ' ' || text.data[at] == '\n' ||
                              text.data[at] == '\r' || text.data[at] == '\t'))
        at++;
    return at;
}

static size_t bom_size(pl_str text)
{
    return pl_str_starts_with(text, BOM) ? strlen(BOM) : 0;
}

size_t pl_json_start(pl_str text)
{
    return pl_json_skip_space(text, bom_size(text));
}

static bool starts_character(uint8_t byte)
{
    return (byte & 0xc0) != 0x80;
}

const char *pl_json_position(pl_str text, size_t offset, pl_arena *arena)
{
    size_t line = 1;
    size_t column = 1;
    for (size_t i = bom_size(text); i < offset; i++) {
        if (text.data[i] == '\n') {
            line++;
            column = 1;
        } else if (starts_character(text.data[i])) {
            column++;
        }
    }
    return pl_format(arena, "line %zu, column %zu", line, column);
}

pl_str pl_json_rest_of_line(pl_str text, size_t offset)
{
    size_t end = offset;
    for (size_t shown = 0; end < text.size && text.data[end] != '\n' && text.data[end] != '\r';
         end++)
        if (starts_character(text.data[end]) && shown++ == SHOWN_CHARACTERS)
            break;
    return (pl_str){text.data + offset, end - offset};
}

static uint32_t code_unit(const uint8_t *escape)
{
    uint32_t unit = 0;
    for (size_t i = 2; i < UNICODE_ESCAPE_SIZE; i++)
        unit = unit << 4 | (uint32_t)pl_hex_digit(escape[i]);
    return unit;
}

/* Reads one \u escape, or the two of a surrogate pair, and advances *at. */
static uint32_t read_character(const uint8_t **at, const uint8_t *end)
{
    uint32_t high = code_unit(*at);
    *at += UNICODE_ESCAPE_SIZE;
    if ((high & 0xfc00) != 0xd800 || !pl_str_starts_with(pl_str_between(*at, end), "\\u"))
        return high;
    uint32_t low = code_unit(*at);
    if ((low & 0xfc00) != 0xdc00)
        return high;
    *at += UNICODE_ESCAPE_SIZE;
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

void pl_json_unescape(pl_buffer *out, pl_str content)
{
    uint8_t *to = pl_buffer_reserve(out, content.size);
    const uint8_t *end = content.data + content.size;
    for (const uint8_t *at = content.data; at < end;) {
        if (*at != '\\') {
            *to++ = *at++;
        } else if (at[1] == 'u') {
            to = pl_write_character(to, read_character(&at, end));
        } else {
            const char *letter = strchr(letters, at[1]);
            *to++ = letter ? (uint8_t)escaped[letter - letters] : at[1];
            at += 2;
        }
    }
    out->size = (size_t)(to - out->data);
}

static void append_escape(pl_buffer *out, uint8_t character)
{
    const char *found = character ? strchr(escaped, character) : NULL;
    if (found)
        pl_append_format(out, "\\%c", letters[found - escaped]);
    else
        pl_append_format(out, "\\u%04x", character);
}

void pl_json_quote(pl_buffer *out, pl_str text)
{
    pl_append_text(out, "\"");
    size_t done = 0;
    for (size_t i = 0; i < text.size; i++) {
        uint8_t character = text.data[i];
        if (PL_LIKELY(character >= ' ' && character != '"' && character != '\\'))
            continue;
        pl_append(out, (pl_str){text.data + done, i - done});
        append_escape(out, character);
        done = i + 1;
    }
    if (done < text.size)
        pl_append(out, (pl_str){text.data + done, text.size - done});
    pl_append_text(out, "\"");
}
