/* A field goes by its name only where that gives the same bytes back; all else is kept beside. */
#include <inttypes.h>

#include "base/base64.h"
#include "base/utf8.h"
#include "proto/editable/message.h"
#include "proto/json/number.h"
#include "proto/json/scalar.h"

#define GREATEST_EXACT_DOUBLE ((uint64_t)1 << 53)

enum {
    OTHER = 0,          /* the slot of the fields that have no name */
    USUAL_PACKINGS = 4, /* Go's is 3 */
    SURVEYED_SIZE = 256 << 10,
};

typedef struct writer {
    pl_buffer *out;
    pl_packing packing;
    size_t depth;
    size_t indentation;
    bool is_in_row;                    /* which takes one line */
    size_t exceptions[USUAL_PACKINGS]; /* that each would have needed so far */
} writer;

/* A field as it is on the wire. */
typedef struct occurrence {
    pl_wire_field wire;
    pl_str whole;
    pl_str content;      /* all there is of it, if it is cut */
    size_t length_bytes; /* if the length is padded; else 0 */
    bool is_regular;     /* apart from that, it is spelt in the shortest way */
} occurrence;

/* The occurrences of one field. */
typedef struct slot {
    size_t number;
    size_t count;
    size_t packed_count;
    pl_str from; /* the message, from the first on */
} slot;

typedef struct survey {
    slot slots[PL_MOST_FIELDS]; /* in order of appearance */
    size_t count;
    size_t runs;
    bool is_rising;
    pl_str rest; /* that is no field */
} survey;

static void put_message(writer *w, const pl_message *message, const occurrence *field);

/* ---- The wire ---- */

static void check_spelling(occurrence *field)
{
    const pl_wire_field *wire = &field->wire;
    uint8_t head[2 * PL_LONGEST_VARINT];
    uint8_t *end = pl_write_varint(head, wire->number << 3 | wire->type);
    size_t size = (size_t)(wire->content - field->whole.data);
    if (wire->type == PL_WIRE_VARINT) {
        end = pl_write_varint(end, wire->value);
        size = field->whole.size;
    } else if (wire->type == PL_WIRE_BYTES) {
        size_t length_bytes = PL_MIN(size - (size_t)(end - head), PL_LONGEST_VARINT);
        if (pl_write_varint(end, wire->value) != end + length_bytes)
            field->length_bytes = length_bytes;
        end = pl_write_padded_varint(end, wire->value, length_bytes);
    }
    field->is_regular = pl_str_equal(pl_str_between(head, end), pl_str_head(field->whole, size));
}

/* Takes a whole field, or a message that is cut short. */
static bool take(const writer *w, const pl_message *message, pl_str *rest, occurrence *field)
{
    if (rest->size == 0)
        return false;
    const uint8_t *at = rest->data;
    const uint8_t *end = at + rest->size;
    *field = (occurrence){0};
    pl_wire_status status = pl_read_field(&at, end, &field->wire);
    bool is_cut = status == PL_WIRE_CUT && field->wire.type == PL_WIRE_BYTES &&
                  field->wire.value > 0 && pl_field_of(message, field->wire.number)->message &&
                  w->depth < PL_DEEPEST_EDITABLE;
    if (status != PL_WIRE_OK && !is_cut)
        return false;
    at = is_cut ? end : at;
    field->whole = pl_str_between(rest->data, at);
    field->content = pl_str_between(field->wire.content, at);
    check_spelling(field);
    if (is_cut && !field->is_regular)
        return false;
    *rest = pl_str_between(at, end);
    return true;
}

/* False at the end of a packed list, or at a number that is cut or padded. */
static bool take_number(const pl_field *field, pl_str *rest, uint64_t *number)
{
    size_t size = sizeof *number;
    if (field->kind == PL_FIELD_FIXEDS) {
        if (rest->size < size)
            return false;
        *number = pl_read_fixed64(rest->data);
    } else {
        const uint8_t *at = rest->data;
        uint8_t shortest[PL_LONGEST_VARINT];
        if (pl_read_varint(&at, at + rest->size, number) != PL_WIRE_OK)
            return false;
        size = (size_t)(at - rest->data);
        if (!pl_str_equal(pl_str_between(shortest, pl_write_varint(shortest, *number)),
                          pl_str_head(*rest, size)))
            return false;
    }
    *rest = pl_str_skip(*rest, size);
    return true;
}

/* SIZE_MAX if the list has something else too. */
static size_t count_numbers(const pl_field *field, pl_str packed)
{
    size_t count = 0;
    for (uint64_t number; take_number(field, &packed, &number);)
        count++;
    return packed.size == 0 ? count : SIZE_MAX;
}

static double double_of(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* JSON has only one NaN, and some tools lose the sign of a zero. */
static bool is_fragile(uint64_t bits)
{
    return bits == (uint64_t)1 << 63 || bits << 1 > (uint64_t)0x7ff << 53;
}

static size_t slot_of(const writer *w, const pl_message *message, const occurrence *field)
{
    const pl_field *known = pl_field_of(message, field->wire.number);
    if (!known->name || !field->is_regular || !pl_field_takes(known, field->wire.type) ||
        (known->message && w->depth >= PL_DEEPEST_EDITABLE))
        return OTHER;
    if (pl_is_run(known) && field->wire.type == PL_WIRE_BYTES &&
        count_numbers(known, field->content) == SIZE_MAX)
        return OTHER;
    if (known->scalar == PL_DOUBLE && is_fragile(pl_read_fixed64(field->content.data)))
        return OTHER;
    return (size_t)field->wire.number;
}

static void survey_fields(const writer *w, const pl_message *message, pl_str bytes, survey *s)
{
    uint8_t places[PL_MOST_FIELDS] = {0}; /* from 1 */
    size_t previous = 0;
    s->count = s->runs = 0;
    s->is_rising = true;
    s->rest = bytes;
    for (occurrence field; take(w, message, &s->rest, &field); bytes = s->rest) {
        size_t number = slot_of(w, message, &field);
        if (!places[number]) {
            s->slots[s->count++] = (slot){.number = number, .from = bytes};
            places[number] = (uint8_t)s->count;
        }
        s->slots[places[number] - 1].count++;
        s->slots[places[number] - 1].packed_count += field.wire.type == PL_WIRE_BYTES;
        s->runs += s->runs == 0 || number != previous;
        s->is_rising &= number >= previous;
        previous = number;
    }
}

/* ---- Values ---- */

static void put(const writer *w, const char *text)
{
    pl_append_text(w->out, text);
}

static void put_integer(const writer *w, uint64_t number, bool is_signed)
{
    bool is_negative = is_signed && number > INT64_MAX;
    pl_json_integer integer = {is_negative ? 0 - number : number, is_negative};
    const char *quote = integer.magnitude < GREATEST_EXACT_DOUBLE ? "" : "\"";
    put(w, quote);
    pl_json_append_integer(w->out, integer);
    put(w, quote);
}

static void put_number(const writer *w, const pl_field *field, uint64_t number)
{
    pl_integer_range range = pl_range_of(field);
    bool is_signed = range.least < 0;
    if (field->scalar == PL_DOUBLE)
        pl_json_append_double(w->out, double_of(number));
    else if (number > range.most && !(is_signed && number >= (uint64_t)range.least))
        pl_append_format(w->out, "{\"" PL_KEY_BITS "\": \"0x%" PRIx64 "\"}", number);
    else if (field->kind == PL_FIELD_FLAG)
        put(w, number ? "true" : "false");
    else if (pl_is_address(field))
        pl_append_format(w->out, "\"0x%" PRIx64 "\"", number);
    else
        put_integer(w, number, is_signed);
}

static void put_encoded(const writer *w, void (*encode)(pl_buffer *, pl_str), pl_str bytes)
{
    put(w, "\"");
    encode(w->out, bytes);
    put(w, "\"");
}

/* Takes valid UTF-8. Nothing is left in it that could steer a terminal. */
static void append_characters(pl_buffer *out, pl_str text)
{
    while (text.size > 0) {
        uint32_t character = pl_take_character(&text);
        if (character == '"' || character == '\\')
            pl_append_text(out, "\\");
        if (character == '\n')
            pl_append_text(out, "\\n");
        else if (character < ' ' || (character <= UINT16_MAX && pl_is_unprintable(character)))
            pl_append_format(out, "\\u%04" PRIx32, character);
        else
            pl_append_character(out, character);
    }
}

static void put_text(const writer *w, const pl_field *field, pl_str text)
{
    if (field->scalar == PL_ID || field->scalar == PL_BYTES) {
        put_encoded(w, field->scalar == PL_ID ? pl_append_hex : pl_append_base64, text);
    } else if (pl_utf8_valid_prefix(text) == text.size) {
        put_encoded(w, append_characters, text);
    } else {
        pl_buffer escaped = {.arena = w->out->arena};
        pl_append_reversible(&escaped, text);
        put(w, "{\"" PL_KEY_ESCAPED "\": ");
        put_encoded(w, append_characters, pl_buffer_bytes(&escaped));
        put(w, "}");
    }
}

static void put_packed(const writer *w, const pl_field *field, pl_str packed)
{
    put(w, "[");
    for (uint64_t number; take_number(field, &packed, &number);) {
        put_number(w, field, number);
        put(w, packed.size > 0 ? ", " : "");
    }
    put(w, "]");
}

static void put_named(writer *w, const pl_field *known, const occurrence *field)
{
    if (known->message) {
        put_message(w, known->message, field);
        return;
    }
    if (field->length_bytes > 0)
        pl_append_format(w->out, "{\"" PL_KEY_LENGTH_BYTES "\": %zu, \"" PL_KEY_VALUE "\": ",
                         field->length_bytes);
    if (field->wire.type == PL_WIRE_VARINT)
        put_number(w, known, field->wire.value);
    else if (field->wire.type == PL_WIRE_FIXED64)
        put_number(w, known, pl_read_fixed64(field->content.data));
    else if (pl_is_run(known))
        put_packed(w, known, field->content);
    else
        put_text(w, known, field->content);
    put(w, field->length_bytes > 0 ? "}" : "");
}

static void put_other(const writer *w, const occurrence *field)
{
    static const char *const types[] = {
        [PL_WIRE_VARINT] = "varint",
        [PL_WIRE_FIXED64] = "fixed64",
        [PL_WIRE_BYTES] = "bytes",
        [PL_WIRE_FIXED32] = "fixed32",
    };
    if (!field->is_regular || field->length_bytes > 0) {
        put_encoded(w, pl_append_hex, field->whole);
        return;
    }
    put(w, "{\"field\": ");
    put_integer(w, field->wire.number, false);
    pl_append_format(w->out, ", \"%s\": ", types[field->wire.type]);
    if (field->wire.type == PL_WIRE_VARINT)
        put_integer(w, field->wire.value, false);
    else
        put_encoded(w, pl_append_hex, field->content);
    put(w, "}");
}

/* ---- Objects and arrays ---- */

typedef struct group {
    bool has_lines;
    size_t count;
} group;

static group open_group(writer *w, const char *bracket, bool has_lines)
{
    put(w, bracket);
    w->indentation += has_lines;
    return (group){has_lines, 0};
}

static void start_item(const writer *w, group *g)
{
    if (g->count++ > 0)
        put(w, g->has_lines ? "," : ", ");
    if (g->has_lines)
        pl_break_line(w->out, w->indentation);
}

static void start_member(const writer *w, group *g, const char *key)
{
    start_item(w, g);
    put(w, "\"");
    put(w, key);
    put(w, "\": ");
}

static void close_group(writer *w, group g, const char *bracket)
{
    w->indentation -= g.has_lines;
    if (g.has_lines && g.count > 0)
        pl_break_line(w->out, w->indentation);
    put(w, bracket);
}

static const char *key_of(const pl_message *message, size_t number)
{
    return number == OTHER ? PL_KEY_OTHER : message->fields[number].name;
}

/* Whether a list of numbers is written as a plain array of them would be. */
static bool is_packed_as_usual(writer *w, const pl_message *message, const slot *s)
{
    bool is_packed = s->packed_count > 0;
    size_t count = s->count;
    if (is_packed) {
        occurrence field;
        if (count > 1 || !take(w, message, &(pl_str){s->from.data, s->from.size}, &field) ||
            field.length_bytes > 0)
            return false;
        count = count_numbers(&message->fields[s->number], field.content);
    }
    for (size_t packing = 0; packing < USUAL_PACKINGS; packing++)
        w->exceptions[packing] += pl_is_packed(packing, count) != is_packed;
    return pl_is_packed(w->packing, count) == is_packed;
}

static void put_slot(writer *w, const pl_message *message, const slot *s)
{
    const pl_field *known = &message->fields[s->number];
    bool is_list = s->number == OTHER || pl_is_repeated(known);
    bool is_run = pl_is_run(known);
    bool is_odd = is_run ? !is_packed_as_usual(w, message, s) : !is_list && s->count > 1;
    bool has_brackets = is_odd || (is_run ? s->packed_count == 0 : is_list);

    put(w, is_odd ? "{\"" PL_KEY_EACH "\": " : "");
    group items = open_group(w, has_brackets ? "[" : "", has_brackets && !is_run && !w->is_in_row);
    pl_str rest = s->from;
    for (occurrence field; items.count < s->count && take(w, message, &rest, &field);) {
        if ((s->number != OTHER && field.wire.number != s->number) ||
            slot_of(w, message, &field) != s->number)
            continue;
        start_item(w, &items);
        if (s->number == OTHER)
            put_other(w, &field);
        else
            put_named(w, known, &field);
    }
    close_group(w, items, has_brackets ? "]" : "");
    put(w, is_odd ? "}" : "");
}

/* Such as "sample*2 location sample". */
static void put_order(const writer *w, const pl_message *message, pl_str bytes)
{
    size_t number = 0;
    size_t count = 0;
    put(w, "\"");
    for (bool goes_on = true; goes_on; count++) {
        occurrence field;
        goes_on = take(w, message, &bytes, &field);
        size_t next = goes_on ? slot_of(w, message, &field) : SIZE_MAX;
        if (count > 0 && next != number) {
            put(w, key_of(message, number));
            if (count > 1)
                pl_append_format(w->out, "*%zu", count);
            put(w, goes_on ? " " : "");
            count = 0;
        }
        number = next;
    }
    put(w, "\"");
}

/* Those that hold tables have a line for each field, and all others are rows. */
static bool holds_tables(const pl_message *message)
{
    pl_str name = pl_str_of(message->name);
    return pl_str_contains(name, "Profile") || pl_str_is(name, "Resource") ||
           pl_str_is(name, "InstrumentationScope");
}

static void put_message(writer *w, const pl_message *message, const occurrence *field)
{
    bool was_in_row = w->is_in_row;
    w->is_in_row = was_in_row || (w->depth > 0 && !holds_tables(message));
    w->depth++;
    survey s;
    survey_fields(w, message, field->content, &s);

    group members = open_group(w, "{", !w->is_in_row);
    if (field->wire.value != field->content.size) {
        start_member(w, &members, PL_KEY_LENGTH);
        put_integer(w, field->wire.value, false);
    }
    if (field->length_bytes > 0) {
        start_member(w, &members, PL_KEY_LENGTH_BYTES);
        put_integer(w, field->length_bytes, false);
    }
    for (size_t i = 0; i < s.count; i++) {
        start_member(w, &members, key_of(message, s.slots[i].number));
        put_slot(w, message, &s.slots[i]);
    }
    /* Findings depend on the outermost order, so that is not left to tools that sort keys. */
    if (s.runs > s.count || (w->depth == 1 && !s.is_rising)) {
        start_member(w, &members, PL_KEY_ORDER);
        put_order(w, message, field->content);
    }
    if (s.rest.size > 0) {
        start_member(w, &members, PL_KEY_REST);
        put_encoded(w, pl_append_hex, s.rest);
    }
    close_group(w, members, "}");
    w->depth--;
    w->is_in_row = was_in_row;
}

static void put_outermost(writer *w, const pl_message *message, pl_str bytes)
{
    put_message(w, message, &(occurrence){.wire = {.value = bytes.size}, .content = bytes});
}

pl_packing pl_usual_packing(const pl_message *message, pl_str bytes, pl_arena *scratch)
{
    writer w = {.out = &(pl_buffer){.arena = scratch}};
    put_outermost(&w, message, pl_str_head(bytes, SURVEYED_SIZE));
    size_t best = 1;
    for (size_t packing = USUAL_PACKINGS; packing-- > 0;)
        best = w.exceptions[packing] < w.exceptions[best] ? packing : best;
    return best;
}

void pl_write_editable_message(pl_buffer *out, const pl_message *message, pl_str bytes,
                               pl_packing packing, size_t indentation)
{
    put_outermost(&(writer){.out = out, .packing = packing, .indentation = indentation}, message,
                  bytes);
}
