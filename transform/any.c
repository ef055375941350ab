/* The recursions here are bounded by PL_DEEPEST_VALUE, since a deeper value is an error. */
#include "transform/any.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

bool pl_take_item(pl_str *content, pl_str *item)
{
    for (pl_wire_field field; pl_take_field(content, &field);) {
        if (field.number == PL_ANY_ITEM && field.type == PL_WIRE_BYTES) {
            *item = pl_field_bytes(&field);
            return true;
        }
    }
    return false;
}

static pl_str member_of(pl_str pair, unsigned number)
{
    pl_str member = {0};
    for (pl_wire_field field; pl_take_field(&pair, &field);)
        if (field.number == number && field.type == PL_WIRE_BYTES)
            member = pl_field_bytes(&field);
    return member;
}

static uint64_t count_fields_above(pl_str message, unsigned last)
{
    uint64_t count = 0;
    for (pl_wire_field field; pl_take_field(&message, &field);)
        count += field.number > last;
    return count;
}

static uint64_t append_pair(pl_buffer *out, pl_str pair)
{
    pl_put_bytes(out, PL_PAIR_FIELD_KEY, member_of(pair, PL_PAIR_FIELD_KEY));
    size_t start = pl_open_length(out, PL_PAIR_FIELD_VALUE);
    uint64_t unknown = pl_append_canonical(out, member_of(pair, PL_PAIR_FIELD_VALUE));
    pl_close_length(out, start);
    return unknown + count_fields_above(pair, PL_PAIR_FIELD_VALUE);
}

static uint64_t append_list(pl_buffer *out, pl_any list)
{
    uint64_t unknown = count_fields_above(list.content, PL_ANY_ITEM);
    size_t start = pl_open_length(out, list.kind);
    for (pl_str item; pl_take_item(&list.content, &item);) {
        size_t item_start = pl_open_length(out, PL_ANY_ITEM);
        unknown +=
            list.kind == PL_ANY_ARRAY ? pl_append_canonical(out, item) : append_pair(out, item);
        pl_close_length(out, item_start);
    }
    pl_close_length(out, start);
    return unknown;
}

uint64_t pl_append_canonical(pl_buffer *out, pl_str value)
{
    uint64_t unknown = count_fields_above(value, PL_ANY_BYTES);
    pl_any any = pl_parse_any(value);
    if (any.kind == PL_ANY_STRING || any.kind == PL_ANY_BYTES)
        pl_put_bytes(out, any.kind, any.content);
    else if (any.kind == PL_ANY_BOOL || any.kind == PL_ANY_INT)
        pl_put_head(out, any.kind, PL_WIRE_VARINT,
                    any.kind == PL_ANY_INT ? any.number : any.number != 0);
    else if (any.kind == PL_ANY_DOUBLE)
        pl_put_fixed64(out, any.kind, any.number);
    else if (any.kind == PL_ANY_ARRAY || any.kind == PL_ANY_PAIRS)
        unknown += append_list(out, any);
    return unknown;
}

/* With the fewest digits that read back the same, and a point whatever the locale. */
static void render_double(pl_buffer *out, uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    pl_append_text(out, text);
}

static void render_quoted(pl_buffer *out, pl_str text)
{
    pl_append_text(out, "\"");
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '"' || text.data[i] == '\\')
            pl_append_text(out, "\\");
        if (text.data[i] < ' ')
            pl_append_format(out, "\\u%04x", text.data[i]);
        else
            pl_append(out, (pl_str){text.data + i, 1});
    }
    pl_append_text(out, "\"");
}

static void render_nested(pl_buffer *out, pl_any any)
{
    if (any.kind == PL_ANY_STRING) {
        render_quoted(out, any.content);
    } else if (any.kind == PL_ANY_NOTHING) {
        pl_append_text(out, "null");
    } else {
        const char *quote = any.kind == PL_ANY_BYTES ? "\"" : "";
        pl_append_text(out, quote);
        pl_append_rendered(out, any);
        pl_append_text(out, quote);
    }
}

static void render_list(pl_buffer *out, pl_any list)
{
    pl_append_text(out, list.kind == PL_ANY_ARRAY ? "[" : "{");
    const char *separator = "";
    for (pl_str item; pl_take_item(&list.content, &item); separator = ",") {
        pl_append_text(out, separator);
        if (list.kind == PL_ANY_PAIRS) {
            render_quoted(out, member_of(item, PL_PAIR_FIELD_KEY));
            pl_append_text(out, ":");
            item = member_of(item, PL_PAIR_FIELD_VALUE);
        }
        render_nested(out, pl_parse_any(item));
    }
    pl_append_text(out, list.kind == PL_ANY_ARRAY ? "]" : "}");
}

void pl_append_rendered(pl_buffer *out, pl_any any)
{
    switch (any.kind) {
    case PL_ANY_BOOL:
        pl_append_text(out, any.number ? "true" : "false");
        break;
    case PL_ANY_INT:
        pl_append_format(out, "%" PRId64, (int64_t)any.number);
        break;
    case PL_ANY_DOUBLE:
        render_double(out, any.number);
        break;
    case PL_ANY_BYTES:
        for (size_t i = 0; i < any.content.size; i++)
            pl_append_format(out, "%02x", any.content.data[i]);
        break;
    case PL_ANY_ARRAY:
    case PL_ANY_PAIRS:
        render_list(out, any);
        break;
    default:
        pl_append(out, any.content);
    }
}
