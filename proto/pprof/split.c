/* Telling apart profiles that were written end to end. Protobuf marks no end, and producers order
 * their fields in many ways, so a profile ends where a field comes that it cannot have. */
#include "proto/pprof/pprof.h"
#include "wrap/codec.h"

enum {
    SAMPLE_TYPE = 1,
    SAMPLE = 2,
    LOCATION = 4,
    STRING = 6,
    TIME = 9,
    DURATION = 10,
    PERIOD_TYPE = 11,
    PERIOD = 12,
    DEFAULT_TYPE = 14,
    SAMPLE_VALUE = 2, /* of a sample */
};

/* What a profile has shown so far. */
typedef struct part {
    uint32_t fields; /* a bit for each number */
    size_t types;
    size_t values; /* of its first sample */
    bool has_types_before_strings;
    bool has_sample_after_string;
    const uint8_t *last_blank; /* an empty string that is not its first */
    /* Its last two fields, the latest first. */
    uint64_t numbers[2];
    const uint8_t *starts[2];
} part;

static bool has(const part *p, uint64_t number)
{
    return number < PL_MOST_FIELDS && (p->fields >> number & 1);
}

static bool is_known(const pl_wire_field *wire)
{
    const pl_field *field = pl_field_of(pl_pprof_layout.root, wire->number);
    return field->kind != PL_FIELD_UNKNOWN && pl_field_takes(field, wire->type);
}

static size_t count_values(pl_str sample)
{
    size_t count = 0;
    for (pl_wire_field field; pl_take_field(&sample, &field);) {
        if (field.number != SAMPLE_VALUE)
            continue;
        for (size_t i = 0; field.type == PL_WIRE_BYTES && i < field.value; i++)
            count += field.content[i] < 0x80;
        count += field.type == PL_WIRE_VARINT;
    }
    return count;
}

static void take(part *p, const pl_wire_field *field, const uint8_t *start)
{
    if (field->number == SAMPLE_TYPE && p->types++ == 0)
        p->has_types_before_strings = !has(p, STRING);
    if (field->number == SAMPLE && !has(p, SAMPLE))
        p->values = count_values(pl_field_bytes(field));
    p->has_sample_after_string |= field->number == SAMPLE && has(p, STRING);
    if (field->number == STRING && field->value == 0 && has(p, STRING))
        p->last_blank = start;
    p->fields |= (uint32_t)1 << field->number;
    p->numbers[1] = p->numbers[0];
    p->starts[1] = p->starts[0];
    p->numbers[0] = field->number;
    p->starts[0] = start;
}

static bool is_whole(const part *p)
{
    return p->types > 0 && has(p, STRING) && (!has(p, SAMPLE) || p->values == p->types);
}

/* Whether a whole profile cannot have this field too. */
static bool clashes(const part *p, const pl_wire_field *field)
{
    if (field->number == SAMPLE_TYPE)
        return has(p, SAMPLE) || p->has_types_before_strings;
    if (field->number == SAMPLE)
        return count_values(pl_field_bytes(field)) != p->types ||
               (!p->has_sample_after_string && (has(p, SAMPLE) || p->has_types_before_strings));
    return has(p, field->number) &&
           !pl_is_repeated(pl_field_of(pl_pprof_layout.root, field->number));
}

/* The number of the first field of `rest` that is no sample type; 0 if there is none. */
static uint64_t number_after_types(pl_str rest)
{
    pl_wire_field field = {0};
    while (pl_take_field(&rest, &field) && field.number == SAMPLE_TYPE)
        field.number = 0;
    return field.number;
}

/* Whether the profile that goes on with `rest` has had its string 0 already. */
static bool lacks_string_zero(pl_str rest)
{
    for (pl_wire_field field; pl_take_field(&rest, &field);)
        if (field.number == STRING)
            return field.value > 0;
    return false;
}

/* The next profile may have started before the clash, with fields that `p` happened to lack. Go's
 * runtime opens with the time, or with the period, and streaming writers with their strings. */
static const uint8_t *start_of_next(const part *p, pl_str rest)
{
    if (p->last_blank && lacks_string_zero(rest))
        return p->last_blank;
    if (rest.data[0] >> 3 != SAMPLE_TYPE)
        return rest.data;
    uint64_t next = number_after_types(rest);
    if (p->numbers[0] == TIME && next == DURATION)
        return p->starts[0];
    bool is_like_go = next == LOCATION || next == TIME || next == DEFAULT_TYPE;
    return is_like_go && p->numbers[1] == PERIOD_TYPE && p->numbers[0] == PERIOD ? p->starts[1]
                                                                                 : rest.data;
}

/* The end of the profile that starts `rest`. `hint` is the first after that start, or NULL. */
static const uint8_t *find_end(pl_str rest, const uint8_t *hint)
{
    part p = {0};
    const uint8_t *end = rest.data + rest.size;
    for (pl_str next = rest; rest.size > 0; rest = next) {
        if (is_whole(&p) && (rest.data == hint || pl_wrapper_of(rest)))
            return rest.data;
        pl_wire_field field;
        if (!pl_take_field(&next, &field))
            break;
        if (!is_known(&field))
            continue;
        if (is_whole(&p) && clashes(&p, &field))
            return start_of_next(&p, rest);
        take(&p, &field, rest.data);
    }
    return end;
}

bool pl_has_pprof_types(pl_str payload)
{
    for (pl_wire_field field; pl_take_field(&payload, &field) && is_known(&field);)
        if (field.number == SAMPLE_TYPE)
            return true;
    return false;
}

pl_seams pl_split_pprof(pl_str payload, pl_seams hints, pl_arena *arena)
{
    pl_seams starts = {0};
    for (size_t start = 0, hint = 0;;) {
        while (hint < hints.count && hints.items[hint] <= start)
            hint++;
        const uint8_t *end = find_end(pl_str_skip(payload, start),
                                      hint < hints.count ? payload.data + hints.items[hint] : NULL);
        start = (size_t)(end - payload.data);
        pl_str rest = pl_str_skip(payload, start);
        bool is_wrapped = pl_wrapper_of(rest) != NULL;
        if (is_wrapped || pl_has_pprof_types(rest))
            PL_PUSH(arena, starts) = start;
        if (is_wrapped || !pl_has_pprof_types(rest))
            return starts;
    }
}
