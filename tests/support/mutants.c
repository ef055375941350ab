#include "support/mutants.h"

#include "support/rewire.h"

/* Those before RENUMBER leave the wire sound, so that another change can follow. */
typedef enum change {
    DROP,
    DROP_ALL,
    REPEAT,
    MOVE_TO_END,
    REWRITE,
    REWRITE_ALL,
    RENUMBER,
    RETYPE,
    ADD,
    CHANGE_COUNT,
} change;

static uint64_t roll_number(dice *d, uint64_t old)
{
    const uint64_t numbers[] = {0,       0,       1,    2,          old + 1,
                                old - 1, 0 - old, 9999, UINT64_MAX, 1ULL << 63};
    return one_in(d, 4) ? roll_below(d, 16) : PICK(d, numbers);
}

static void put_field(builder *out, uint64_t number, unsigned type, bytes content)
{
    put_varint(out, number << 3 | type, 1);
    if (type == WIRE_BYTES)
        put_varint(out, content.size, 1);
    put(out, content);
}

static bytes varint(uint64_t number)
{
    builder out = {0};
    put_varint(&out, number, 1);
    return built(&out);
}

static bytes roll_content(dice *d, unsigned type)
{
    if (type == WIRE_VARINT || (type == WIRE_BYTES && one_in(d, 2)))
        return varint(roll_number(d, 3));
    return slice(LITERAL("\1\0\0\0\0\0\0\0"), 0,
                 type == WIRE_FIXED64   ? 8
                 : type == WIRE_FIXED32 ? 4
                                        : 0);
}

/* A packed list, with one of its first numbers replaced, or with one more. */
static bytes rewrite_list(dice *d, bytes list)
{
    size_t start = 0;
    size_t end = 0;
    for (size_t n = roll_below(d, 5); n > 0; n--) {
        start = end;
        while (end < list.size && list.data[end++] >= 0x80)
            continue;
    }
    return join(join(slice(list, 0, start), varint(roll_number(d, 1))),
                slice(list, end, list.size));
}

static bytes rewrite(dice *d, const shape *form, wire_field field)
{
    static const char *const texts[] = {"", "x", "cpu", "samples", "count", "nanoseconds", "\xff"};
    if (field.type == WIRE_VARINT)
        return varint(roll_number(d, field.value));
    if (field.type != WIRE_BYTES || field.number > form->last_field)
        return field.content;
    if (form->packable >> field.number & 1)
        return rewrite_list(d, field.content);
    return bytes_of(form->texts >> field.number & 1 ? PICK(d, texts) : "");
}

static void put_changed(builder *out, dice *d, const shape *form, wire_field field, change how)
{
    static const unsigned types[] = {0, 0, 1, 2, 2, 3, 5};
    static const uint64_t odd_numbers[] = {0, 15, 16, 1 << 29, 1ULL << 60};
    uint64_t number =
        one_in(d, 4) ? PICK(d, odd_numbers) : roll_between(d, 1, form->last_field + 1);
    unsigned type = PICK(d, types);
    if (how == REPEAT || how == ADD)
        put(out, field.whole);
    if (how == REPEAT)
        put(out, field.whole);
    else if (how == REWRITE || how == REWRITE_ALL)
        put_field(out, field.number, field.type, rewrite(d, form, field));
    else if (how == RENUMBER)
        put_field(out, number, field.type, field.content);
    else if (how == RETYPE || how == ADD)
        put_field(out, how == ADD ? number : field.number, type, roll_content(d, type));
}

/* The position of a field, picked so that a rare number is as likely as a common one. */
static size_t pick_field(dice *d, bytes message, wire_field *picked)
{
    uint64_t salt = roll(d);
    uint64_t best = 0;
    size_t position = SIZE_MAX;
    for (size_t i = 0; message.size > 0; i++) {
        wire_field field = take_field(&message);
        uint64_t lot = (scramble(field.number + salt) & ~0xffffffULL) | (roll(d) & 0xffffff);
        if (lot >= best) {
            best = lot;
            position = i;
            *picked = field;
        }
    }
    return position;
}

static bytes change_message(dice *d, const shape *form, bytes message, change how)
{
    wire_field picked = {0};
    size_t position = pick_field(d, message, &picked);
    const shape *inner = picked.type == WIRE_BYTES && picked.number <= form->last_field
                             ? form->messages[picked.number]
                             : NULL;
    bool goes_in = inner && !one_in(d, 4);
    bool is_for_all = how == DROP_ALL || how == REWRITE_ALL;
    dice alike = {roll(d)};

    builder out = {0};
    for (size_t i = 0; message.size > 0; i++) {
        wire_field field = take_field(&message);
        dice own = alike;
        if (is_for_all ? field.number != picked.number || field.type != picked.type : i != position)
            put(&out, field.whole);
        else if (goes_in)
            put_field(&out, field.number, WIRE_BYTES,
                      change_message(&own, inner, field.content, how));
        else
            put_changed(&out, &own, form, field, how);
    }
    if (how == MOVE_TO_END && !goes_in && position != SIZE_MAX)
        put(&out, picked.whole);
    return built(&out);
}

bytes mutate_structure(dice *d, bytes payload)
{
    while (one_in(d, 2))
        payload = change_message(d, &pprof_shape, payload, (change)roll_below(d, RENUMBER));
    return change_message(d, &pprof_shape, payload, (change)roll_below(d, CHANGE_COUNT));
}

static bytes with_crlf(bytes file)
{
    builder out = {0};
    for (size_t i = 0; i < file.size; i++) {
        if (file.data[i] == '\n')
            put_byte(&out, '\r');
        put_byte(&out, file.data[i]);
    }
    return built(&out);
}

static bytes roll_padding(dice *d)
{
    builder out = {0};
    bool is_zeros = one_in(d, 2);
    for (size_t n = roll_between(d, 1, 6); n > 0; n--)
        put_byte(&out, is_zeros ? 0 : (uint8_t) "\n\n\r \t\0"[roll_below(d, 6)]);
    return built(&out);
}

static bytes damage(dice *d, bytes file)
{
    size_t middle = roll_below(d, file.size);
    switch (roll_below(d, 12)) {
    case 0:
        return slice(file, 0, middle);
    case 1:
        return slice(file, middle, file.size);
    case 2:
        return join(file, roll_padding(d));
    case 3:
        return join(roll_padding(d), file);
    case 4:
        return join(file, one_in(d, 2) ? file : slice(file, 0, middle));
    case 5:
        return with_crlf(file);
    case 6:
        return join(gzip(slice(file, 0, middle)), gzip(slice(file, middle, file.size)));
    case 7:
        return one_in(d, 2) ? zstd(file, true) : zlib(file);
    default:
        return mutate(d, file);
    }
}

bytes mutate_delivery(dice *d, bytes payload)
{
    if (one_in(d, 4))
        return damage(d, gzip(payload));
    bytes file = damage(d, payload);
    return one_in(d, 3) ? gzip(file) : file;
}
