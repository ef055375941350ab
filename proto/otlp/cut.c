/* OTLP nests its tables in a few large messages, so a cut would take a whole one with it. Those
 * messages are the same in every layout, and can be closed before the layout is known. */
#include "proto/otlp/otlp.h"

typedef enum level {
    ROW, /* of a table: it is whole or gone */
    ROOT,
    RESOURCE,
    SCOPE,
    PROFILE,
    TABLES, /* a dictionary, or the profile in 1.3's container */
} level;

enum {
    RESOURCE_PROFILES = 1,
    CHILDREN = 2, /* the dictionary, a resource's scopes, and a scope's profiles */
    CONTAINER_START = 2,
    CONTAINED_PROFILE = 8,
};

static bool has_field(pl_str message, uint64_t number, pl_wire_type type)
{
    for (pl_wire_field field; pl_take_field(&message, &field);)
        if (field.number == number && field.type == type)
            return true;
    return false;
}

static level level_of(level outer, pl_str siblings, uint64_t number, pl_str content)
{
    /* 1.6 has a mapping where the dictionary came to be, and that starts with a number. */
    if (outer == ROOT && number == CHILDREN)
        return content.size > 0 && (content.data[0] & 7) == PL_WIRE_BYTES ? TABLES : ROW;
    if (outer == ROOT)
        return number == RESOURCE_PROFILES ? RESOURCE : ROW;
    if (outer == PROFILE)
        return number == CONTAINED_PROFILE && has_field(siblings, CONTAINER_START, PL_WIRE_FIXED64)
                   ? TABLES
                   : ROW;
    return outer != TABLES && number == CHILDREN ? outer + 1 : ROW;
}

/* Returns the new end of the message. It recurses only through the levels above. */
static uint8_t *close_message(level outer, uint8_t *start, const uint8_t *end)
{
    pl_str message = pl_str_between(start, end);
    pl_str rest = message;
    pl_wire_field field = {0};
    while (pl_take_field(&rest, &field))
        field = (pl_wire_field){0};
    uint8_t *tag = start + (message.size - rest.size);
    /* Its tag has one byte, and its length must be all there. */
    if (field.type != PL_WIRE_BYTES || field.content <= tag + 1)
        return tag;
    level inner = level_of(outer, message, field.number, pl_str_between(field.content, end));
    if (inner == ROW)
        return tag;

    uint8_t *content = start + (field.content - start);
    uint8_t *closed = close_message(inner, content, end);
    if (closed == content)
        return tag;
    size_t length = (size_t)(closed - content);
    for (uint8_t *at = tag + 1; at < content; at++, length >>= 7)
        *at = (uint8_t)((length & 0x7f) | (at + 1 < content ? 0x80 : 0));
    return closed;
}

pl_str pl_close_cut_otlp(pl_str payload, pl_arena *arena)
{
    uint8_t *copy = pl_alloc_copy(arena, payload.data, payload.size, payload.size, 1);
    return pl_str_between(copy, close_message(ROOT, copy, copy + payload.size));
}
