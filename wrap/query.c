#include "wrap/query.h"

#include "base/base64.h"
#include "wrap/lines.h"

enum {
    ESCAPE_SIZE = 3,
};

static bool starts_escape(pl_str text)
{
    return text.size >= ESCAPE_SIZE && text.data[0] == '%' && pl_hex_digit(text.data[1]) >= 0 &&
           pl_hex_digit(text.data[2]) >= 0;
}

static uint8_t take_byte(pl_str *escaped)
{
    const uint8_t *at = escaped->data;
    bool is_escape = starts_escape(*escaped);
    *escaped = pl_str_skip(*escaped, is_escape ? ESCAPE_SIZE : 1);
    if (is_escape)
        return (uint8_t)(16 * pl_hex_digit(at[1]) + pl_hex_digit(at[2]));
    return *at == '+' ? ' ' : *at;
}

/* Returns -1 if there is none. */
static int take_last_byte(pl_str *path)
{
    if (path->size == 0)
        return -1;
    pl_str tail = pl_str_skip(*path, path->size - PL_MIN(path->size, ESCAPE_SIZE));
    if (!starts_escape(tail))
        return path->data[--path->size];
    path->size -= ESCAPE_SIZE;
    return take_byte(&tail);
}

bool pl_path_ends_with(pl_str target, const char *end)
{
    pl_str path = pl_take_until(&target, '?');
    for (size_t i = strlen(end); i-- > 0;) {
        if (take_last_byte(&path) != (uint8_t)end[i])
            return false;
        while (end[i] == '/' && pl_str_ends_with(path, "/"))
            path.size--;
    }
    return true;
}

pl_str pl_unescape_query(pl_str escaped, pl_arena *arena)
{
    uint8_t *text = pl_alloc(arena, escaped.size, 1);
    size_t size = 0;
    while (escaped.size > 0)
        text[size++] = take_byte(&escaped);
    return (pl_str){text, size};
}

bool pl_unescapes_to(pl_str escaped, const char *text)
{
    for (; *text; text++)
        if (escaped.size == 0 || take_byte(&escaped) != (uint8_t)*text)
            return false;
    return escaped.size == 0;
}

static bool is_sound(pl_str escaped)
{
    for (; escaped.size > 0; escaped = pl_str_skip(escaped, 1))
        if (escaped.data[0] == ';' || (escaped.data[0] == '%' && !starts_escape(escaped)))
            return false;
    return true;
}

static pl_str find_value(pl_str query, const char *name, bool is_strict)
{
    for (pl_take_until(&query, '?'); query.size > 0;) {
        pl_str pair = pl_take_until(&query, '&');
        if (pl_unescapes_to(pl_take_until(&pair, '='), name) && (!is_strict || is_sound(pair)))
            return pair;
    }
    return (pl_str){0};
}

pl_str pl_query_value(pl_str target, const char *name)
{
    return find_value(target, name, true);
}

pl_str pl_loose_query_value(pl_str target, const char *name)
{
    return find_value(target, name, false);
}

static void append_parameter(pl_buffer *query, const char *name, pl_str value)
{
    pl_append_format(query, "&%s=", name);
    for (size_t i = 0; i < value.size; i++) {
        uint8_t c = value.data[i];
        bool is_plain = pl_is_digit(c) || pl_is_letter(c) || c == '-' || c == '.' || c == '_';
        pl_append_format(query, is_plain ? "%c" : "%%%02X", c);
    }
}

pl_str pl_with_parameter(pl_str target, const char *name, pl_str value, pl_arena *arena)
{
    pl_buffer out = {.arena = arena};
    pl_append(&out, pl_take_until(&target, '?'));
    size_t start = out.size;
    while (target.size > 0) {
        pl_str pair = pl_take_until(&target, '&');
        pl_str rest = pair;
        if (!pl_unescapes_to(pl_take_until(&rest, '='), name)) {
            pl_append_text(&out, "&");
            pl_append(&out, pair);
        } else if (value.data) {
            append_parameter(&out, name, value);
            value.data = NULL;
        }
    }
    if (value.data)
        append_parameter(&out, name, value);
    if (out.size > start)
        out.data[start] = '?';
    return pl_buffer_bytes(&out);
}
