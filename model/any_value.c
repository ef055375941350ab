#include "model/any_value.h"

#include "model/link.h"

static unsigned wire_type_of(uint64_t kind)
{
    if (kind == PL_ANY_DOUBLE)
        return PL_WIRE_FIXED64;
    bool is_number = kind == PL_ANY_BOOL || kind == PL_ANY_INT || kind == PL_ANY_STRING_INDEX;
    return is_number ? PL_WIRE_VARINT : PL_WIRE_BYTES;
}

pl_any pl_parse_any(pl_str value)
{
    pl_any any = {0};
    for (pl_wire_field field; pl_take_field(&value, &field);) {
        if (field.number == 0 || field.number > PL_ANY_STRING_INDEX ||
            field.type != wire_type_of(field.number))
            continue;
        any = (pl_any){.kind = (pl_any_kind)field.number};
        if (field.type == PL_WIRE_BYTES)
            any.content = pl_field_bytes(&field);
        else
            any.number =
                field.type == PL_WIRE_VARINT ? field.value : pl_read_fixed64(field.content);
    }
    return any;
}

pl_any pl_resolve_any(const pl_dataset *data, pl_value value)
{
    pl_any any = pl_parse_any(value.bytes);
    if (any.kind != PL_ANY_STRING_INDEX || value.embedded.count == 0)
        return any;
    pl_ref string = data->embedded.text[value.embedded.start + value.embedded.count - 1];
    return (pl_any){.kind = PL_ANY_STRING, .content = pl_text(data, string)};
}

/* The messages that a value is made of. */
typedef enum level {
    VALUE,
    ARRAY,
    PAIRS,
    PAIR,
} level;

typedef enum role {
    UNKNOWN,
    PLAIN,
    TEXT,
    INDEX,
    NESTED,
} role;

typedef struct member {
    role role;
    unsigned wire_type;
    level inner; /* of a nested one */
} member;

static member member_of(level outer, uint64_t number)
{
    static const member members[][PL_ANY_STRING_INDEX + 1] = {
        [VALUE][PL_ANY_STRING] = {TEXT, PL_WIRE_BYTES, VALUE},
        [VALUE][PL_ANY_BOOL] = {PLAIN, PL_WIRE_VARINT, VALUE},
        [VALUE][PL_ANY_INT] = {PLAIN, PL_WIRE_VARINT, VALUE},
        [VALUE][PL_ANY_DOUBLE] = {PLAIN, PL_WIRE_FIXED64, VALUE},
        [VALUE][PL_ANY_ARRAY] = {NESTED, PL_WIRE_BYTES, ARRAY},
        [VALUE][PL_ANY_PAIRS] = {NESTED, PL_WIRE_BYTES, PAIRS},
        [VALUE][PL_ANY_BYTES] = {PLAIN, PL_WIRE_BYTES, VALUE},
        [VALUE][PL_ANY_STRING_INDEX] = {INDEX, PL_WIRE_VARINT, VALUE},
        [ARRAY][PL_ANY_ITEM] = {NESTED, PL_WIRE_BYTES, VALUE},
        [PAIRS][PL_ANY_ITEM] = {NESTED, PL_WIRE_BYTES, PAIR},
        [PAIR][PL_PAIR_FIELD_KEY] = {TEXT, PL_WIRE_BYTES, VALUE},
        [PAIR][PL_PAIR_FIELD_VALUE] = {NESTED, PL_WIRE_BYTES, VALUE},
        [PAIR][PL_PAIR_FIELD_KEY_INDEX] = {INDEX, PL_WIRE_VARINT, VALUE},
    };
    return members[outer][number <= PL_ANY_STRING_INDEX ? number : 0];
}

/* Inline, a key and a string value are both field 1. */
static void visit_index(const pl_any_visitor *visitor, pl_wire_field field, pl_buffer *out)
{
    pl_str text = {0};
    bool is_inline = visitor->index(visitor->context, &field.value, &text);
    if (out && !is_inline)
        pl_put_head(out, (size_t)field.number, PL_WIRE_VARINT, field.value);
    else if (out && (text.size > 0 || field.number != PL_PAIR_FIELD_KEY_INDEX))
        pl_put_bytes(out, PL_ANY_STRING, text);
}

static void visit_text(const pl_any_visitor *visitor, pl_wire_field field, pl_buffer *out)
{
    pl_str text = visitor->text(visitor->context, pl_field_bytes(&field));
    if (out)
        pl_put_bytes(out, (size_t)field.number, text);
}

static size_t nesting_limit(const pl_any_visitor *visitor)
{
    return visitor->max_nesting ? visitor->max_nesting : PL_DEEPEST_VALUE;
}

static pl_any_status walk(level at, unsigned depth, pl_str bytes, const pl_any_visitor *visitor,
                          pl_buffer *out)
{
    if (at == VALUE && depth++ == nesting_limit(visitor))
        return PL_ANY_TOO_DEEP;
    if (at == PAIRS && visitor->pairs)
        visitor->pairs(visitor->context, bytes);

    pl_wire_field field;
    for (const uint8_t *start = bytes.data; pl_take_field(&bytes, &field); start = bytes.data) {
        member kind = member_of(at, field.number);
        if (field.number == 0 || (kind.role != UNKNOWN && field.type != kind.wire_type))
            return PL_ANY_MALFORMED;

        pl_any_status status = PL_ANY_SOUND;
        if (kind.role == NESTED) {
            size_t content = out ? pl_open_length(out, (size_t)field.number) : 0;
            status = walk(kind.inner, depth, pl_field_bytes(&field), visitor, out);
            if (out)
                pl_close_length(out, content);
        } else if (kind.role == INDEX && visitor->index) {
            visit_index(visitor, field, out);
        } else if (kind.role == TEXT && visitor->text) {
            visit_text(visitor, field, out);
        } else if (out) {
            pl_append(out, pl_str_between(start, bytes.data));
        }
        if (status != PL_ANY_SOUND)
            return status;
    }
    return bytes.size == 0 ? PL_ANY_SOUND : PL_ANY_MALFORMED;
}

pl_any_status pl_walk_any(pl_str value, const pl_any_visitor *visitor, pl_buffer *out)
{
    return walk(VALUE, 0, value, visitor, out);
}

typedef struct substitution {
    const pl_dataset *data;
    uint32_t next;
    bool is_inline;
} substitution;

static bool substitute(void *context, uint64_t *number, pl_str *text)
{
    substitution *s = context;
    pl_ref string = s->data->embedded.text[s->next++];
    *number = pl_written(s->data, PL_STRINGS, string);
    *text = pl_text(s->data, string);
    return s->is_inline;
}

void pl_append_value(pl_buffer *out, const pl_dataset *data, pl_value value, bool is_inline)
{
    if (value.embedded.count == 0) {
        pl_append(out, value.bytes);
        return;
    }
    substitution s = {data, value.embedded.start, is_inline};
    pl_walk_any(value.bytes, &(pl_any_visitor){.index = substitute, .context = &s}, out);
}
