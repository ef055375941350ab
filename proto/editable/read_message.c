#include "base/base64.h"
#include "base/utf8.h"
#include "base/wire_out.h"
#include "proto/editable/message.h"
#include "proto/json/keys.h"
#include "proto/json/number.h"
#include "proto/json/scalar.h"
#include "proto/json/walk.h"
#include "wrap/lines.h"

enum {
    OTHER = 0, /* the number of the member that has the fields without names */
};

typedef struct reader {
    pl_cursor *cursor;
    pl_buffer *out;
    pl_packing packing;
    size_t depth;
} reader;

typedef struct member {
    size_t number;
    pl_str items;    /* a value for each occurrence that is still to be written */
    size_t last_run; /* that the order has for it, from 1 */
} member;

/* What an object says of the length before its bytes. */
typedef struct length {
    pl_str stated;
    pl_str bytes;
} length;

typedef struct object {
    const pl_message *message;
    member *members; /* in order of appearance */
    size_t count;
    pl_str order;
    pl_str rest;
    length length;
} object;

static length put_message(reader *r, const pl_message *message, pl_str value, const char *name);

/* ---- Values ---- */

static void put_varint(const reader *r, uint64_t number)
{
    uint8_t *end = pl_write_varint(pl_buffer_reserve(r->out, PL_LONGEST_VARINT), number);
    r->out->size = (size_t)(end - r->out->data);
}

/* The value of an object's key; empty if it has none, or is no object. */
static pl_str find_member(const reader *r, pl_str value, const char *wanted)
{
    pl_str rest = pl_json_inside(pl_opens_with(value, '{') ? value : pl_str_head(value, 0));
    for (pl_str key, found;
         pl_next_item(r->cursor, &rest, &key) && pl_next_item(r->cursor, &rest, &found);)
        if (pl_str_is(pl_json_string(key, r->cursor->arena), wanted))
            return found;
    return (pl_str){0};
}

static uint64_t number_of(const reader *r, const pl_field *field, pl_str value)
{
    if (find_member(r, value, PL_KEY_BITS).size > 0) {
        pl_want_members(r->cursor, value, field->name, (const char *const[]){PL_KEY_BITS, NULL},
                        &value);
        return pl_want_integer(r->cursor, value, PL_KEY_BITS);
    }
    if (field->kind == PL_FIELD_FLAG && !pl_is_digit(value.data[pl_opens_with(value, '"')]))
        return pl_want_flag(r->cursor, value, field->name);
    if (field->scalar != PL_DOUBLE)
        return pl_want_within(r->cursor, value, field->name, pl_range_of(field));

    double real = 0;
    uint64_t bits;
    pl_str text = pl_opens_with(value, '"') ? pl_json_string(value, r->cursor->arena) : value;
    if (!pl_json_read_double(text, &real))
        pl_fail_to_be(r->cursor, value, field->name, "a number");
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static void put_number(const reader *r, const pl_field *field, pl_str value)
{
    uint64_t number = number_of(r, field, value);
    if (pl_json_wire_type(field) == PL_WIRE_FIXED64) {
        pl_write_fixed64(pl_buffer_reserve(r->out, sizeof number), number);
        r->out->size += sizeof number;
    } else {
        put_varint(r, number);
    }
}

static void put_escaped(const reader *r, pl_str value)
{
    pl_str text = pl_want_string(r->cursor, value, PL_KEY_ESCAPED);
    while (text.size > 0) {
        size_t size = text.size;
        pl_str plain = pl_take_until(&text, '\\');
        pl_append(r->out, plain);
        if (plain.size == size)
            return;
        if (text.size < 3 || text.data[0] != 'x' ||
            !pl_decode_hex(r->out, (pl_str){text.data + 1, 2}))
            pl_fail_to_be(r->cursor, value, PL_KEY_ESCAPED, "backslashes only as in \\\\xe9");
        text = pl_str_skip(text, 3);
    }
}

/* What follows the length of a field that is no message. */
static void put_content(const reader *r, const pl_field *field, pl_str value)
{
    pl_cursor *cursor = r->cursor;
    if (pl_is_run(field)) {
        pl_str rest = pl_want_array(cursor, value, field->name);
        for (pl_str item; pl_next_item(cursor, &rest, &item);)
            put_number(r, field, item);
    } else if (pl_opens_with(value, '{')) {
        pl_str escaped;
        pl_want_members(cursor, value, "a string that is an object",
                        (const char *const[]){PL_KEY_ESCAPED, NULL}, &escaped);
        put_escaped(r, escaped.size > 0 ? escaped : value);
    } else if (field->scalar == PL_ID) {
        pl_want_hex(cursor, r->out, value, field->name);
    } else {
        pl_str text = pl_want_string(cursor, value, field->name);
        if (field->scalar != PL_BYTES)
            pl_append(r->out, text);
        else if (text.size > 0 && !pl_decode_base64(r->out, text))
            pl_fail_to_be(cursor, value, field->name, "bytes in base64");
    }
}

static length put_with_length(reader *r, const pl_field *field, pl_str value)
{
    if (field->message)
        return put_message(r, field->message, value, field->name);
    pl_str values[3] = {value};
    if (find_member(r, value, PL_KEY_VALUE).size > 0)
        pl_want_members(
            r->cursor, value, field->name,
            (const char *const[]){PL_KEY_VALUE, PL_KEY_LENGTH, PL_KEY_LENGTH_BYTES, NULL}, values);
    if (!r->cursor->problem)
        put_content(r, field, values[0]);
    return (length){values[1], values[2]};
}

/* As pl_close_length(), with what the object has said. */
static void close_length(const reader *r, size_t start, length given)
{
    pl_buffer *out = r->out;
    size_t size = out->size - start;
    uint64_t stated = given.stated.size > 0
                          ? pl_want_at_most(r->cursor, given.stated, PL_KEY_LENGTH, UINT64_MAX)
                          : size;
    uint64_t least = given.bytes.size > 0 ? pl_want_at_most(r->cursor, given.bytes,
                                                            PL_KEY_LENGTH_BYTES, PL_LONGEST_VARINT)
                                          : 0;
    uint8_t varint[PL_LONGEST_VARINT];
    size_t extra = (size_t)(pl_write_padded_varint(varint, stated, (size_t)least) - varint) - 1;
    pl_buffer_reserve(out, extra);
    if (extra > 0)
        memmove(out->data + start + extra, out->data + start, size);
    memcpy(out->data + start - 1, varint, extra + 1);
    out->size += extra;
}

static void put_named(reader *r, size_t number, const pl_field *field, pl_str value)
{
    bool is_packed = pl_is_run(field) &&
                     (pl_opens_with(value, '[') || find_member(r, value, PL_KEY_VALUE).size > 0);
    if (is_packed || (!pl_is_run(field) && pl_field_takes(field, PL_WIRE_BYTES))) {
        size_t start = pl_open_length(r->out, number);
        close_length(r, start, put_with_length(r, field, value));
    } else {
        put_varint(r, number << 3 | pl_json_wire_type(field));
        put_number(r, field, value);
    }
}

static void put_other(const reader *r, pl_str value)
{
    static const char *const keys[] = {"varint", "fixed64", "bytes", "fixed32", "field", NULL};
    static const pl_wire_type types[] = {PL_WIRE_VARINT, PL_WIRE_FIXED64, PL_WIRE_BYTES,
                                         PL_WIRE_FIXED32};
    pl_cursor *cursor = r->cursor;
    if (pl_opens_with(value, '"')) {
        pl_want_hex(cursor, r->out, value, PL_KEY_OTHER);
        return;
    }
    pl_str values[PL_COUNT_OF(keys)];
    pl_want_members(cursor, value, PL_KEY_OTHER, keys, values);
    size_t given = 0;
    size_t count = 0;
    for (size_t i = 0; i < PL_COUNT_OF(types); i++) {
        given = values[i].size > 0 ? i : given;
        count += values[i].size > 0;
    }
    pl_str field = values[PL_COUNT_OF(types)];
    if (count != 1 || field.size == 0) {
        pl_fail_at(cursor, value,
                   "this needs \"field\", and one of varint, fixed64, bytes, fixed32");
        return;
    }

    pl_wire_type type = types[given];
    put_varint(r, pl_want_at_most(cursor, field, "field", UINT64_MAX >> 3) << 3 | type);
    if (type == PL_WIRE_VARINT) {
        put_varint(r, pl_want_integer(cursor, values[given], keys[given]));
        return;
    }
    if (type == PL_WIRE_BYTES)
        put_varint(r, 0);
    size_t start = r->out->size;
    pl_want_hex(cursor, r->out, values[given], keys[given]);
    if (type == PL_WIRE_BYTES)
        pl_close_length(r->out, start);
    else if (r->out->size - start != (type == PL_WIRE_FIXED64 ? 8 : 4))
        pl_fail_to_be(cursor, values[given], keys[given], "as many bits, in hex");
}

/* ---- Members ---- */

static pl_str occurrences_of(const reader *r, const pl_field *field, pl_str value)
{
    if (pl_str_is(value, "null"))
        return (pl_str){0};
    if (find_member(r, value, PL_KEY_EACH).size > 0) {
        pl_str each;
        pl_want_members(r->cursor, value, field->name, (const char *const[]){PL_KEY_EACH, NULL},
                        &each);
        return pl_want_array(r->cursor, each, PL_KEY_EACH);
    }
    if (!pl_is_repeated(field))
        return value;
    pl_str items = pl_want_array(r->cursor, value, field->name);
    size_t count = 0;
    for (pl_str rest = items, item;
         pl_is_run(field) && count < r->packing && pl_next_item(r->cursor, &rest, &item);)
        count++;
    return pl_is_packed(r->packing, count) ? value : items;
}

/* SIZE_MAX if there is no such field. The spelling of protobuf's own JSON is taken too. */
static size_t number_named(const pl_message *message, pl_str name)
{
    size_t number = pl_json_field_number(message, name);
    return number > 0 || pl_str_is(name, PL_KEY_OTHER) ? number : SIZE_MAX;
}

static member *member_numbered(const object *o, size_t number)
{
    for (size_t i = 0; i < o->count; i++)
        if (o->members[i].number == number)
            return &o->members[i];
    return NULL;
}

static void fail_at_key(const reader *r, const pl_message *message, pl_str key)
{
    const char *names[PL_MOST_FIELDS + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < message->field_count; i++)
        if (message->fields[i].name)
            names[count++] = message->fields[i].name;
    pl_fail_at_key(r->cursor, key, message->name, names);
}

/* Where the value of a key that is no field goes; NULL if it is unknown. */
static pl_str *annotation_named(const reader *r, object *o, pl_str name)
{
    if (pl_str_is(name, PL_KEY_ORDER))
        return &o->order;
    if (pl_str_is(name, PL_KEY_REST))
        return &o->rest;
    if (r->depth > 1 && pl_str_is(name, PL_KEY_LENGTH))
        return &o->length.stated;
    return r->depth > 1 && pl_str_is(name, PL_KEY_LENGTH_BYTES) ? &o->length.bytes : NULL;
}

static void add_member(const reader *r, object *o, pl_str key, pl_str value)
{
    pl_str name = pl_json_string(key, r->cursor->arena);
    size_t number = number_named(o->message, name);
    pl_str *annotation = number == SIZE_MAX ? annotation_named(r, o, name) : NULL;
    if (annotation ? annotation->size > 0 : member_numbered(o, number) != NULL)
        pl_fail_at(r->cursor, key, "%s comes twice", pl_excerpt(r->cursor->arena, key));
    else if (annotation)
        *annotation = value;
    else if (number == OTHER)
        o->members[o->count++] = (member){OTHER, pl_want_array(r->cursor, value, PL_KEY_OTHER), 0};
    else if (number != SIZE_MAX)
        o->members[o->count++] =
            (member){number, occurrences_of(r, &o->message->fields[number], value), 0};
    else if (!pl_str_is(name, PL_KEY_COMMENT))
        fail_at_key(r, o->message, key);
}

static void put_occurrences(reader *r, const object *o, member *m, uint64_t most)
{
    for (pl_str value; most > 0 && pl_next_item(r->cursor, &m->items, &value); most--)
        if (m->number == OTHER)
            put_other(r, value);
        else
            put_named(r, m->number, &o->message->fields[m->number], value);
}

/* Takes the like of "sample*3" off the order. The member is NULL if the object has lost it. */
static member *take_run(const reader *r, const object *o, pl_str *order, uint64_t *count)
{
    pl_str run = pl_take_until(order, ' ');
    pl_str times = run;
    size_t number = number_named(o->message, pl_take_until(&times, '*'));
    pl_json_integer integer = {.magnitude = 1};
    if (run.size > 0 &&
        (number == SIZE_MAX ||
         (times.size > 0 && (!pl_json_read_integer(times, &integer) || integer.is_negative))))
        pl_fail_at(r->cursor, o->order, "the order has \"%s\", which is not FIELD or FIELD*COUNT",
                   pl_excerpt(r->cursor->arena, run));
    *count = integer.magnitude;
    return member_numbered(o, number);
}

/* The order outlasts edits: a field's last run takes all that it has left. */
static void put_in_order(reader *r, const object *o)
{
    pl_str order = pl_want_string(r->cursor, o->order, PL_KEY_ORDER);
    uint64_t count;
    pl_str rest = order;
    for (size_t run = 1; rest.size > 0 && !r->cursor->problem; run++) {
        member *m = take_run(r, o, &rest, &count);
        if (m)
            m->last_run = run;
    }
    for (size_t run = 1; order.size > 0 && !r->cursor->problem; run++) {
        member *m = take_run(r, o, &order, &count);
        if (m)
            put_occurrences(r, o, m, run == m->last_run ? UINT64_MAX : count);
    }
}

static length put_message(reader *r, const pl_message *message, pl_str value, const char *name)
{
    member members[PL_MOST_FIELDS];
    object o = {.message = message, .members = members};
    if (r->depth++ == PL_DEEPEST_EDITABLE)
        pl_fail_at(r->cursor, value, "messages nest more than %d deep", PL_DEEPEST_EDITABLE);
    pl_str rest = pl_want_object(r->cursor, value, name);
    for (pl_str key, item;
         pl_next_item(r->cursor, &rest, &key) && pl_next_item(r->cursor, &rest, &item);)
        add_member(r, &o, key, item);

    if (o.order.size > 0)
        put_in_order(r, &o);
    for (size_t i = 0; i < o.count; i++)
        put_occurrences(r, &o, &members[i], UINT64_MAX);
    if (o.rest.size > 0)
        pl_want_hex(r->cursor, r->out, o.rest, PL_KEY_REST);
    r->depth--;
    return o.length;
}

void pl_read_editable_message(pl_cursor *cursor, pl_buffer *out, const pl_message *message,
                              pl_str value, pl_packing packing)
{
    put_message(&(reader){cursor, out, packing, 0}, message, value, "profile");
}
