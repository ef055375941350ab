#include "proto/json/walk.h"

#include "proto/json/parse.h"
#include "proto/json/text.h"
#include "wrap/lines.h"

enum {
    HEX_DIGITS = 4, /* after \u */
};

/* Where the string that opens at `start` ends. */
static size_t end_of_string(pl_str text, size_t start)
{
    for (size_t at = start + 1; at < text.size; at++) {
        const uint8_t *quote = memchr(text.data + at, '"', text.size - at);
        if (!quote)
            break;
        at = (size_t)(quote - text.data);
        size_t backslashes = 0;
        while (text.data[at - 1 - backslashes] == '\\')
            backslashes++;
        if (backslashes % 2 == 0)
            return at + 1;
    }
    return text.size;
}

static bool is_separator(uint8_t c)
{
    return c == ',' || c == ':' || pl_is_space(c);
}

pl_str pl_json_take_value(pl_str *rest)
{
    while (rest->size > 0 && is_separator(rest->data[0]))
        *rest = pl_str_skip(*rest, 1);
    size_t at = 0;
    for (size_t depth = 0; at < rest->size;) {
        uint8_t c = rest->data[at];
        bool closes = c == '}' || c == ']';
        if (depth == 0 && (closes || is_separator(c)))
            break;
        depth = depth + (c == '{' || c == '[') - closes;
        at = c == '"' ? end_of_string(*rest, at) : at + 1;
        if (depth == 0 && (closes || c == '"'))
            break;
    }
    pl_str value = pl_str_head(*rest, at);
    *rest = pl_str_skip(*rest, at);
    return value;
}

static bool has_whole_escapes(pl_str content)
{
    for (size_t at = 0; at < content.size; at++) {
        if (content.data[at] != '\\')
            continue;
        if (++at == content.size)
            return false;
        pl_str digits = pl_str_head(pl_str_skip(content, at + 1), HEX_DIGITS);
        if (content.data[at] == 'u' && (digits.size < HEX_DIGITS || !pl_str_is_hex(digits)))
            return false;
    }
    return true;
}

pl_str pl_json_string(pl_str value, pl_arena *arena)
{
    if (value.size < 2 || value.data[0] != '"')
        return (pl_str){0};
    pl_str content = {value.data + 1, value.size - 2};
    if (!memchr(content.data, '\\', content.size))
        return content;
    if (!has_whole_escapes(content))
        return (pl_str){0};
    pl_buffer text = {.arena = arena};
    pl_json_unescape(&text, content);
    return pl_buffer_bytes(&text);
}

static bool go_on(void *context, const pl_json_token *token)
{
    (void)context;
    (void)token;
    return true;
}

const char *pl_json_fault(pl_str text, pl_arena *arena)
{
    if (pl_str_starts_with(text, "\xef\xbb\xbf"))
        return "starts with a byte order mark";
    pl_json_result result = pl_json_parse(pl_json_new_deep_parser(arena), text, go_on, NULL);
    if (result.status == PL_JSON_SOUND)
        return NULL;
    if (result.status != PL_JSON_MALFORMED)
        return "is cut short";
    return pl_format(arena, "is not valid JSON: expected %s at %s", result.expected,
                     pl_json_position(text, result.offset, arena));
}
