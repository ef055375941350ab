#include "proto/upload/message.h"

#include "base/base64.h"
#include "base/wire_out.h"
#include "proto/json/text.h"
#include "proto/json/walk.h"
#include "wrap/lines.h"

static bool fail(pl_syntax *syntax, const pl_member *member, const char *what)
{
    if (!syntax->fault)
        syntax->fault = pl_format(syntax->arena, "the field %s %s", member->name, what);
    return false;
}

/* ---- Reading ---- */

/* Takes members off the inside of an object, up to the next with that name. Returns its value. */
static pl_str take_member(pl_str *rest, const pl_member *member, pl_arena *arena)
{
    for (pl_str key; (key = pl_json_take_value(rest)).size > 0;) {
        pl_str value = pl_json_take_value(rest);
        key = pl_json_string(key, arena);
        if (pl_str_is(key, member->name) ||
            (member->json_name && pl_str_is(key, member->json_name)))
            return value;
    }
    return (pl_str){0};
}

pl_value_cursor pl_find_values(pl_syntax *syntax, pl_str message, const pl_member *member)
{
    if (!syntax->is_json)
        return (pl_value_cursor){syntax, member, message};
    pl_str rest = pl_json_inside(message);
    pl_str value = take_member(&rest, member, syntax->arena);
    if (take_member(&rest, member, syntax->arena).size > 0)
        fail(syntax, member, "is given twice");
    if (pl_str_is(value, "null"))
        value.size = 0;
    if (value.size > 0 && member->is_repeated) {
        bool is_array = value.data[0] == '[' || fail(syntax, member, "is not an array");
        value = is_array ? pl_json_inside(value) : (pl_str){0};
    }
    return (pl_value_cursor){syntax, member, value};
}

static bool next_in_json(pl_value_cursor *cursor, pl_str *value)
{
    pl_shape shape = cursor->member->shape;
    *value = pl_json_take_value(&cursor->rest);
    if (value->size == 0 || shape == PL_SHAPE_NUMBER)
        return value->size > 0;
    if (shape == PL_SHAPE_MESSAGE)
        return value->data[0] == '{' || fail(cursor->syntax, cursor->member, "is not an object");
    return value->data[0] == '"' || fail(cursor->syntax, cursor->member, "is not a string");
}

bool pl_next_value(pl_value_cursor *cursor, pl_str *value)
{
    if (cursor->syntax->is_json)
        return next_in_json(cursor, value);
    const pl_member *member = cursor->member;
    pl_wire_field field;
    for (pl_str rest = cursor->rest; pl_take_field(&rest, &field) && field.number != 0;) {
        cursor->rest = rest;
        if (field.number != member->number)
            continue;
        *value = pl_str_between(field.content, cursor->rest.data);
        return field.type == (member->shape == PL_SHAPE_NUMBER ? PL_WIRE_VARINT : PL_WIRE_BYTES) ||
               fail(cursor->syntax, member, "has the wrong wire type");
    }
    if (cursor->rest.size > 0 && !cursor->syntax->fault)
        cursor->syntax->fault =
            pl_format(cursor->syntax->arena,
                      "the message that holds %s is cut short, or is no protobuf", member->name);
    return false;
}

/* Go passes over line breaks. */
static pl_str from_base64(pl_syntax *syntax, const pl_member *member, pl_str text)
{
    pl_buffer bytes = {.arena = syntax->arena};
    if (text.size == 0 || pl_decode_base64(&bytes, text))
        return pl_buffer_bytes(&bytes);
    pl_buffer joined = {.arena = syntax->arena};
    while (text.size > 0) {
        pl_str line = pl_take_until(&text, '\n');
        pl_append(&joined, pl_str_head(line, line.size - pl_str_ends_with(line, "\r")));
    }
    if (!pl_decode_base64(&bytes, pl_buffer_bytes(&joined)))
        fail(syntax, member, "is not base64");
    return pl_buffer_bytes(&bytes);
}

/* Of several, the last counts, but messages merge, which is to join their bytes. */
pl_str pl_value_of(pl_syntax *syntax, pl_str message, const pl_member *member)
{
    pl_value_cursor cursor = pl_find_values(syntax, message, member);
    pl_buffer merged = {.arena = syntax->arena};
    pl_str value = {0};
    for (pl_str next; pl_next_value(&cursor, &next);) {
        if (member->shape != PL_SHAPE_MESSAGE || value.size == 0) {
            value = next;
            continue;
        }
        if (merged.size == 0)
            pl_append(&merged, value);
        pl_append(&merged, next);
        value = pl_buffer_bytes(&merged);
    }
    if (!syntax->is_json || member->shape == PL_SHAPE_MESSAGE || member->shape == PL_SHAPE_NUMBER)
        return value;
    value = pl_json_string(value, syntax->arena);
    return member->shape == PL_SHAPE_BYTES ? from_base64(syntax, member, value) : value;
}

uint64_t pl_number_of(pl_syntax *syntax, pl_str message, const pl_member *member)
{
    pl_str value = pl_value_of(syntax, message, member);
    uint64_t number = 0;
    if (!syntax->is_json && value.size > 0)
        pl_read_varint(&value.data, value.data + value.size, &number);
    for (size_t i = 0; syntax->is_json && i < value.size; i++)
        if (pl_is_digit(value.data[i]))
            number = 10 * number + (uint64_t)(value.data[i] - '0');
    return number;
}

/* ---- Changing ---- */

/* The new values take the place of the first old one. */
static pl_str with_fields(pl_str message, const pl_member *member, pl_strs values, pl_arena *arena)
{
    pl_buffer out = {.arena = arena};
    size_t written = 0;
    for (pl_str rest = message;;) {
        pl_str start = rest;
        pl_wire_field field;
        bool has_field = pl_take_field(&rest, &field);
        if (has_field && field.number != member->number) {
            pl_append(&out, pl_str_head(start, start.size - rest.size));
            continue;
        }
        for (; written < values.count; written++)
            pl_put_bytes(&out, member->number, values.items[written]);
        if (!has_field)
            return pl_buffer_bytes(&out);
    }
}

static void append_json_value(pl_buffer *out, pl_shape shape, pl_str value)
{
    if (shape == PL_SHAPE_TEXT) {
        pl_json_quote(out, value);
    } else if (shape == PL_SHAPE_BYTES) {
        pl_append_text(out, "\"");
        pl_append_base64(out, value);
        pl_append_text(out, "\"");
    } else {
        pl_append(out, value.size > 0 ? value : pl_str_of("{}"));
    }
}

static pl_str with_member(pl_str object, const pl_member *member, pl_strs values, pl_arena *arena)
{
    object = object.size > 0 ? object : pl_str_of("{}");
    pl_str rest = pl_json_inside(object);
    pl_str first = rest;
    pl_str old = take_member(&rest, member, arena);
    pl_buffer out = {.arena = arena};
    pl_append(&out, pl_str_between(object.data, old.size > 0 ? old.data : rest.data));
    if (old.size == 0)
        pl_append_format(&out, "%s\"%s\":", pl_json_take_value(&first).size > 0 ? "," : "",
                         member->json_name ? member->json_name : member->name);
    pl_append_text(&out, member->is_repeated ? "[" : "");
    for (size_t i = 0; i < values.count; i++) {
        pl_append_text(&out, i > 0 ? "," : "");
        append_json_value(&out, member->shape, values.items[i]);
    }
    pl_append_text(&out, member->is_repeated ? "]" : "");
    pl_append(&out, rest);
    return pl_buffer_bytes(&out);
}

pl_str pl_with_values(const pl_syntax *syntax, pl_str message, const pl_member *member,
                      pl_strs values)
{
    return (syntax->is_json ? with_member : with_fields)(message, member, values, syntax->arena);
}

pl_str pl_with_value(const pl_syntax *syntax, pl_str message, const pl_member *member, pl_str value)
{
    return pl_with_values(syntax, message, member, (pl_strs){&value, 1, 1});
}
