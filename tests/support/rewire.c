#include "support/rewire.h"

static const shape value_type = {.last_field = 2};
static const shape label = {.last_field = 4};
static const shape sample = {3, 1U << 1 | 1U << 2, 0, {[3] = &label}};
static const shape mapping = {.last_field = 10};
static const shape line = {.last_field = 3};
static const shape location = {5, 0, 0, {[4] = &line}};
static const shape function = {.last_field = 5};
const shape pprof_shape = {
    15,
    1U << 13,
    1U << 6,
    {[1] = &value_type,
     [2] = &sample,
     [3] = &mapping,
     [4] = &location,
     [5] = &function,
     [11] = &value_type},
};

enum {
    LONGEST_TAG = 5, /* and length: protobuf reads both as 32 bits */
    LONGEST_VARINT = 10,
    LAST_FIELD_NUMBER = (1 << 29) - 1,
};

static bytes take(bytes *rest, size_t size)
{
    bytes taken = slice(*rest, 0, size);
    *rest = slice(*rest, size, rest->size);
    return taken;
}

static uint64_t take_varint(bytes *rest)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = take(rest, 1).data[0];
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    FAIL("a varint has more than ten bytes");
}

wire_field take_field(bytes *rest)
{
    bytes before = *rest;
    uint64_t tag = take_varint(rest);
    wire_field field = {.number = tag >> 3, .type = tag & 7};
    if (field.type == WIRE_VARINT) {
        bytes start = *rest;
        field.value = take_varint(rest);
        field.content = slice(start, 0, start.size - rest->size);
    } else if (field.type == WIRE_BYTES) {
        field.content = take(rest, take_varint(rest));
    } else {
        EXPECT(field.type == WIRE_FIXED64 || field.type == WIRE_FIXED32, "there is no wire type %u",
               field.type);
        field.content = take(rest, field.type == WIRE_FIXED64 ? 8 : 4);
    }
    field.whole = slice(before, 0, before.size - rest->size);
    return field;
}

typedef enum packing {
    PACKED,
    UNPACKED,
    MIXED,
} packing;

typedef struct style {
    dice *d;
    packing lists;
    bool pads;
    bool reorders;
    bool adds_unknown;
    bool drops_unknown;
} style;

static void put_number(const style *s, builder *out, uint64_t number, size_t longest)
{
    put_varint(out, number, s->pads && one_in(s->d, 8) ? roll_between(s->d, 2, longest) : 1);
}

static void put_scalar(const style *s, builder *out, uint64_t field, uint64_t value)
{
    put_number(s, out, field << 3 | WIRE_VARINT, LONGEST_TAG);
    put_number(s, out, value, LONGEST_VARINT);
}

static void put_delimited(const style *s, builder *out, uint64_t field, bytes content)
{
    put_number(s, out, field << 3 | WIRE_BYTES, LONGEST_TAG);
    put_number(s, out, content.size, LONGEST_TAG);
    put(out, content);
}

static void put_list(const style *s, builder *out, uint64_t field, bytes rest)
{
    while (rest.size > 0) {
        if (s->lists == UNPACKED || (s->lists == MIXED && one_in(s->d, 2))) {
            put_scalar(s, out, field, take_varint(&rest));
            continue;
        }
        builder run = {0};
        while (rest.size > 0 && (s->lists == PACKED || !one_in(s->d, 6)))
            put_number(s, &run, take_varint(&rest), LONGEST_VARINT);
        put_delimited(s, out, field, built(&run));
    }
}

static void put_unknown(const style *s, builder *out, const shape *form)
{
    static const unsigned wire_types[] = {WIRE_VARINT, WIRE_FIXED64, WIRE_BYTES, WIRE_FIXED32};
    uint64_t numbers[] = {form->last_field + 1, 32, 1000, LAST_FIELD_NUMBER};
    uint64_t field = PICK(s->d, numbers);
    unsigned type = PICK(s->d, wire_types);
    uint64_t noise = roll(s->d);
    if (type == WIRE_VARINT) {
        put_scalar(s, out, field, noise);
    } else if (type == WIRE_BYTES) {
        put_delimited(s, out, field, (bytes){(const uint8_t *)&noise, roll_below(s->d, 9)});
    } else {
        put_varint(out, field << 3 | type, 1);
        put(out, (bytes){(const uint8_t *)&noise, type == WIRE_FIXED64 ? 8 : 4});
    }
}

/* Fields of one number must keep their order, so each number has a queue, with queue 0 for the
 * unknown ones. The records of `in_order` only say which queue is next. */
static bytes interleave(dice *d, const shape *form, bytes in_order)
{
    builder queues[32] = {0};
    builder turns = {0};
    while (in_order.size > 0) {
        wire_field field = take_field(&in_order);
        uint8_t queue = field.number <= form->last_field ? (uint8_t)field.number : 0;
        put(&queues[queue], field.whole);
        put_byte(&turns, queue);
    }
    bytes waiting[COUNT_OF(queues)];
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        waiting[i] = built(&queues[i]);

    builder out = {0};
    size_t *order = roll_order(d, turns.size);
    for (size_t i = 0; i < turns.size; i++)
        put(&out, take_field(&waiting[turns.data[order[i]]]).whole);
    return built(&out);
}

static bool has_right_type(const shape *form, wire_field field)
{
    if (form->packable >> field.number & 1)
        return field.type == WIRE_VARINT || field.type == WIRE_BYTES;
    bool has_length = form->messages[field.number] || (form->texts >> field.number & 1);
    return field.number > 0 && field.type == (has_length ? WIRE_BYTES : WIRE_VARINT);
}

/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the shape nests */
static bytes write_message(const style *s, const shape *form, bytes rest)
{
    builder out = {0};
    while (rest.size > 0) {
        wire_field field = take_field(&rest);
        if (field.number > form->last_field)
            put(&out, s->drops_unknown ? (bytes){0} : field.whole);
        else if (!has_right_type(form, field))
            FAIL("field %" PRIu64 " has wire type %u", field.number, field.type);
        else if (form->packable >> field.number & 1)
            put_list(s, &out, field.number, field.content);
        else if (field.type == WIRE_VARINT)
            put_scalar(s, &out, field.number, field.value);
        else if (form->messages[field.number])
            put_delimited(s, &out, field.number,
                          write_message(s, form->messages[field.number], field.content));
        else
            put_delimited(s, &out, field.number, field.content);
    }
    while (s->adds_unknown && one_in(s->d, form->packable ? 3 : 5))
        put_unknown(s, &out, form);
    return s->reorders ? interleave(s->d, form, built(&out)) : built(&out);
}

bytes rewire(dice *d, const shape *form, bytes message)
{
    style s = {.d = d};
    s.lists = one_in(d, 2) ? PACKED : (packing)roll_between(d, UNPACKED, MIXED);
    s.pads = one_in(d, 3);
    s.reorders = one_in(d, 3);
    return write_message(&s, form, message);
}

bytes add_unknown_fields(dice *d, const shape *form, bytes message)
{
    return write_message(&(style){.d = d, .adds_unknown = true}, form, message);
}

bytes known_fields(const shape *form, bytes message)
{
    return write_message(&(style){.drops_unknown = true}, form, message);
}
