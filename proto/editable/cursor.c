#include "proto/editable/cursor.h"

#include <inttypes.h>

#include "base/base64.h"
#include "base/utf8.h"
#include "proto/json/number.h"
#include "proto/json/text.h"
#include "proto/json/walk.h"

enum {
    MOST_HEX_DIGITS = 16,
};

void pl_fail_at(pl_cursor *cursor, pl_str value, const char *format, ...)
{
    if (cursor->problem)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *problem = pl_vformat(cursor->arena, format, arguments);
    va_end(arguments);
    size_t offset = (size_t)(value.data - cursor->text.data);
    cursor->problem = pl_format(cursor->arena, "%s: %s",
                                pl_json_position(cursor->text, offset, cursor->arena), problem);
}

void pl_fail_to_be(pl_cursor *cursor, pl_str value, const char *name, const char *wanted)
{
    if (cursor->problem)
        return;
    const char *found = pl_opens_with(value, '{')   ? "an object"
                        : pl_opens_with(value, '[') ? "an array"
                                                    : pl_excerpt(cursor->arena, value);
    pl_fail_at(cursor, value, "\"%s\" takes %s, not %s", name, wanted, found);
}

void pl_fail_at_key(pl_cursor *cursor, pl_str key, const char *owner, const char *const *keys)
{
    pl_buffer list = {.arena = cursor->arena};
    for (; *keys; keys++)
        pl_append_format(&list, "%s%s", list.size > 0 ? ", " : "", *keys);
    pl_fail_at(cursor, key, "%s has no key %s, only %s", owner, pl_excerpt(cursor->arena, key),
               pl_buffer_text(&list));
}

bool pl_next_item(const pl_cursor *cursor, pl_str *rest, pl_str *value)
{
    *value = pl_json_take_value(rest);
    return value->size > 0 && !cursor->problem;
}

static pl_str want_inside(pl_cursor *cursor, pl_str value, const char *name, char bracket)
{
    if (pl_opens_with(value, bracket))
        return pl_json_inside(value);
    pl_fail_to_be(cursor, value, name, bracket == '[' ? "an array" : "an object");
    return pl_str_head(value, 0);
}

pl_str pl_want_array(pl_cursor *cursor, pl_str value, const char *name)
{
    return want_inside(cursor, value, name, '[');
}

pl_str pl_want_object(pl_cursor *cursor, pl_str value, const char *name)
{
    return want_inside(cursor, value, name, '{');
}

pl_str pl_want_string(pl_cursor *cursor, pl_str value, const char *name)
{
    if (!pl_opens_with(value, '"'))
        pl_fail_to_be(cursor, value, name, "a string");
    return pl_json_string(value, cursor->arena);
}

bool pl_want_flag(pl_cursor *cursor, pl_str value, const char *name)
{
    if (!pl_str_is(value, "true") && !pl_str_is(value, "false"))
        pl_fail_to_be(cursor, value, name, "true or false");
    return pl_str_is(value, "true");
}

static pl_json_integer read_integer(pl_cursor *cursor, pl_str value, const char *name)
{
    pl_str text = pl_opens_with(value, '"') ? pl_json_string(value, cursor->arena) : value;
    pl_json_integer integer = {0};
    if (pl_json_read_integer(text, &integer))
        return integer;

    pl_str digits = pl_str_skip(text, 2);
    if (!pl_str_starts_with(text, "0x") || digits.size > MOST_HEX_DIGITS || !pl_str_is_hex(digits))
        pl_fail_to_be(cursor, value, name, "a whole number of up to 64 bits");
    for (size_t i = 0; i < digits.size && !cursor->problem; i++)
        integer.magnitude = integer.magnitude << 4 | (uint64_t)pl_hex_digit(digits.data[i]);
    return integer;
}

uint64_t pl_want_within(pl_cursor *cursor, pl_str value, const char *name, pl_integer_range range)
{
    pl_json_integer integer = read_integer(cursor, value, name);
    if (integer.magnitude <= (integer.is_negative ? 0 - (uint64_t)range.least : range.most))
        return integer.is_negative ? 0 - integer.magnitude : integer.magnitude;
    pl_fail_to_be(
        cursor, value, name,
        pl_format(cursor->arena, "a number from %" PRId64 " to %" PRIu64, range.least, range.most));
    return 0;
}

uint64_t pl_want_integer(pl_cursor *cursor, pl_str value, const char *name)
{
    return pl_want_within(cursor, value, name, (pl_integer_range){INT64_MIN, UINT64_MAX});
}

uint64_t pl_want_at_most(pl_cursor *cursor, pl_str value, const char *name, uint64_t most)
{
    return pl_want_within(cursor, value, name, (pl_integer_range){0, most});
}

void pl_want_hex(pl_cursor *cursor, pl_buffer *out, pl_str value, const char *name)
{
    pl_str digits = pl_want_string(cursor, value, name);
    if (digits.size > 0 && !pl_decode_hex(out, digits))
        pl_fail_to_be(cursor, value, name, "bytes in hex");
}

void pl_want_members(pl_cursor *cursor, pl_str object, const char *name, const char *const *keys,
                     pl_str *values)
{
    for (size_t i = 0; keys[i]; i++)
        values[i] = pl_str_head(object, 0);
    pl_str rest = pl_want_object(cursor, object, name);
    for (pl_str key, value;
         pl_next_item(cursor, &rest, &key) && pl_next_item(cursor, &rest, &value);) {
        pl_str word = pl_json_string(key, cursor->arena);
        size_t i = 0;
        while (keys[i] && !pl_str_is(word, keys[i]))
            i++;
        if (keys[i] && values[i].size > 0)
            pl_fail_at(cursor, key, "\"%s\" comes twice", keys[i]);
        else if (keys[i])
            values[i] = value;
        else if (!pl_str_is(word, PL_KEY_COMMENT))
            pl_fail_at_key(cursor, key, name, keys);
    }
}
