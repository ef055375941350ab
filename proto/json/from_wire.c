/* The wire format to text. */
#include "proto/json/json.h"
#include "proto/json/keys.h"
#include "proto/json/scalar.h"

typedef struct writer {
    pl_buffer *out;
    pl_json_style style;
    size_t depth;
    bool is_empty; /* the innermost object or array, so far */

    pl_json_parser *parser;
    pl_buffer member; /* a carried one, in braces */
} writer;

/* ---- Punctuation ---- */

static void put_character(writer *w, uint8_t character)
{
    *pl_buffer_reserve(w->out, 1) = character;
    w->out->size++;
}

static void break_line(writer *w)
{
    if (!w->style.indent)
        return;
    pl_append_text(w->out, w->style.newline);
    pl_str indent = pl_str_of(w->style.indent);
    for (size_t i = 0; i < w->depth; i++)
        pl_append(w->out, indent);
}

/* Before a member or an element. */
static void start_item(writer *w)
{
    if (!w->is_empty)
        put_character(w, ',');
    w->is_empty = false;
    break_line(w);
}

static void put_colon(writer *w)
{
    put_character(w, ':');
    if (w->style.indent)
        put_character(w, ' ');
}

static void open_bracket(writer *w, uint8_t bracket)
{
    put_character(w, bracket);
    w->depth++;
    w->is_empty = true;
}

static void close_bracket(writer *w, uint8_t bracket)
{
    w->depth--;
    if (!w->is_empty)
        break_line(w);
    put_character(w, bracket);
    w->is_empty = false;
}

/* ---- Carried members ---- */

typedef struct member_copy {
    writer *w;
    const pl_message *message;
    size_t depth; /* the writer's, at the member's key */
    bool has_begun;
    bool is_after_key;
} member_copy;

static bool copy_token(void *context, const pl_json_token *token)
{
    member_copy *copy = context;
    writer *w = copy->w;
    bool is_outermost = w->depth == copy->depth;
    if (!copy->has_begun || (is_outermost && token->kind == PL_JSON_END))
        return copy->has_begun = true;
    if (is_outermost && token->kind == PL_JSON_KEY &&
        pl_json_field_number(copy->message, token->content) != 0)
        return false;

    pl_str source = pl_json_source(pl_buffer_bytes(&w->member), token);
    if (token->kind == PL_JSON_END) {
        close_bracket(w, source.data[0]);
        return true;
    }
    if (!copy->is_after_key)
        start_item(w);
    if (token->kind == PL_JSON_OBJECT || token->kind == PL_JSON_ARRAY)
        open_bracket(w, source.data[0]);
    else
        pl_append(w->out, source);
    copy->is_after_key = token->kind == PL_JSON_KEY;
    if (copy->is_after_key)
        put_colon(w);
    return w->depth <= PL_JSON_DEEPEST;
}

/* A binary payload can have anything in this field. So it is parsed, which also gives it the
 * style of the rest, and left out if it is not JSON or would pass for a field of `message`. */
static void put_member(writer *w, const pl_message *message, pl_str text)
{
    if (!w->parser)
        w->parser = pl_json_new_parser(w->out->arena);
    w->member.size = 0;
    pl_append_text(&w->member, "{");
    pl_append(&w->member, text);
    pl_append_text(&w->member, "}");

    const writer before = *w;
    size_t size = w->out->size;
    member_copy copy = {w, message, .depth = w->depth};
    if (pl_json_parse(w->parser, pl_buffer_bytes(&w->member), copy_token, &copy).status ==
        PL_JSON_SOUND)
        return;
    *w = before;
    w->out->size = size;
}

/* ---- Fields ---- */

static void put_message(writer *w, const pl_message *message, pl_str bytes);

static void put_value(writer *w, const pl_field *field, const pl_wire_field *wire)
{
    if (field->message) {
        put_message(w, field->message, pl_field_bytes(wire));
        return;
    }
    pl_json_scalar value = {0};
    if (wire->type == PL_WIRE_BYTES)
        value.bytes = pl_field_bytes(wire);
    else
        value.number = wire->type == PL_WIRE_VARINT ? wire->value : pl_read_fixed64(wire->content);
    pl_json_append_scalar(w->out, field->scalar, value);
}

static void put_run(writer *w, const pl_field *field, pl_str run)
{
    const uint8_t *end = run.data + run.size;
    for (const uint8_t *at = run.data; at < end;) {
        pl_json_scalar value = {0};
        if (field->kind == PL_FIELD_FIXEDS) {
            if ((size_t)(end - at) < sizeof value.number)
                return;
            value.number = pl_read_fixed64(at);
            at += sizeof value.number;
        } else if (pl_read_varint(&at, end, &value.number) != PL_WIRE_OK) {
            return;
        }
        start_item(w);
        pl_json_append_scalar(w->out, field->scalar, value);
    }
}

static bool is_known(const pl_message *message, const pl_wire_field *wire)
{
    if (wire->number >= PL_MOST_FIELDS)
        return false;
    const pl_field *field = pl_field_of(message, wire->number);
    return field->kind != PL_FIELD_UNKNOWN && pl_field_takes(field, wire->type);
}

/* Takes fields off `bytes`, up to the next occurrence of `number`. */
static bool take_occurrence(pl_str *bytes, const pl_message *message, size_t number,
                            pl_wire_field *wire)
{
    while (pl_take_field(bytes, wire))
        if (wire->number == number && is_known(message, wire))
            return true;
    return false;
}

static void put_repeated(writer *w, const pl_message *message, size_t number, pl_str bytes)
{
    const pl_field *field = &message->fields[number];
    open_bracket(w, '[');
    for (pl_wire_field wire; take_occurrence(&bytes, message, number, &wire);) {
        if (pl_is_run(field) && wire.type == PL_WIRE_BYTES) {
            put_run(w, field, pl_field_bytes(&wire));
        } else {
            start_item(w);
            put_value(w, field, &wire);
        }
    }
    close_bracket(w, ']');
}

/* As in protobuf, the last of several values wins, and several messages are merged. */
static void put_single(writer *w, const pl_message *message, size_t number, pl_str bytes)
{
    const pl_field *field = &message->fields[number];
    pl_wire_field last = {0};
    pl_buffer merged = {.arena = w->out->arena};
    for (pl_wire_field wire; take_occurrence(&bytes, message, number, &wire); last = wire)
        if (field->message && last.number != 0)
            pl_append(&merged, pl_field_bytes(&last));
    if (merged.size == 0) {
        put_value(w, field, &last);
        return;
    }
    pl_append(&merged, pl_field_bytes(&last));
    put_message(w, field->message, pl_buffer_bytes(&merged));
}

/* For each field that is present, the bytes from its first occurrence to the end of its last. */
typedef struct extents {
    uint32_t present;
    bool has_members;
    pl_str of[PL_MOST_FIELDS];
} extents;

static void find_extents(const pl_message *message, pl_str bytes, extents *found)
{
    found->present = 0;
    found->has_members = false;
    pl_wire_field wire;
    for (const uint8_t *start = bytes.data; pl_take_field(&bytes, &wire); start = bytes.data) {
        found->has_members |= wire.number == PL_JSON_MEMBER_FIELD;
        if (!is_known(message, &wire))
            continue;
        if (pl_is_oneof(message))
            found->present = 0;
        uint32_t bit = UINT32_C(1) << wire.number;
        pl_str *extent = &found->of[wire.number];
        *extent = pl_str_between(found->present & bit ? extent->data : start, bytes.data);
        found->present |= bit;
    }
}

static void put_fields(writer *w, const pl_message *message, pl_str bytes)
{
    extents found;
    find_extents(message, bytes, &found);
    for (size_t number = 1; number < message->field_count; number++) {
        if (!(found.present >> number & 1))
            continue;
        const pl_field *field = &message->fields[number];
        start_item(w);
        put_character(w, '"');
        pl_json_append_key(w->out, field);
        put_character(w, '"');
        put_colon(w);
        (pl_is_repeated(field) ? put_repeated : put_single)(w, message, number, found.of[number]);
    }
    for (pl_wire_field wire; found.has_members && pl_take_field(&bytes, &wire);)
        if (wire.number == PL_JSON_MEMBER_FIELD && wire.type == PL_WIRE_BYTES)
            put_member(w, message, pl_field_bytes(&wire));
}

/* No sound payload reaches the depth that bounds the recursion. */
static void put_message(writer *w, const pl_message *message, pl_str bytes)
{
    open_bracket(w, '{');
    if (w->depth <= PL_JSON_DEEPEST)
        put_fields(w, message, bytes);
    close_bracket(w, '}');
}

void pl_wire_to_json(pl_buffer *out, pl_str payload, const pl_layout *layout, pl_json_style style)
{
    writer w = {.out = out, .style = style, .member = {.arena = out->arena}};
    put_message(&w, layout->root, payload);
}
