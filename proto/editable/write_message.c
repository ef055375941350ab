/* A field goes by its name only where that gives the same bytes back; all else is kept beside. */
#include <inttypes.h>

#include "base/base64.h"
#include "base/utf8.h"
#include "proto/editable/message.h"
#include "proto/editable/survey.h"
#include "proto/json/number.h"
#include "proto/json/scalar.h"

#define GREATEST_EXACT_DOUBLE ((uint64_t)1 << 53)

enum {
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

static void put_message(writer *w, const pl_message *message, const pl_spelt_field *field);

/* ---- Values ---- */

static double double_of(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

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
    for (uint64_t number; pl_take_plain_number(field, &packed, &number);) {
        put_number(w, field, number);
        put(w, packed.size > 0 ? ", " : "");
    }
    put(w, "]");
}

static void put_named(writer *w, const pl_field *known, const pl_spelt_field *field)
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

static void put_other(const writer *w, const pl_spelt_field *field)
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
    return number == PL_OTHER_SLOT ? PL_KEY_OTHER : message->fields[number].name;
}

/* Whether a list of numbers is written as a plain array of them would be. */
static bool is_packed_as_usual(writer *w, const pl_message *message, const pl_field_slot *s)
{
    bool is_packed = s->packed_count > 0;
    size_t count = s->count;
    if (is_packed) {
        pl_spelt_field field;
        if (count > 1 ||
            !pl_take_spelt_field(w->depth, message, &(pl_str){s->from.data, s->from.size},
                                 &field) ||
            field.length_bytes > 0)
            return false;
        count = pl_count_plain_numbers(&message->fields[s->number], field.content);
    }
    for (size_t packing = 0; packing < USUAL_PACKINGS; packing++)
        w->exceptions[packing] += pl_is_packed(packing, count) != is_packed;
    return pl_is_packed(w->packing, count) == is_packed;
}

static void put_slot(writer *w, const pl_message *message, const pl_field_slot *s)
{
    const pl_field *known = &message->fields[s->number];
    bool is_list = s->number == PL_OTHER_SLOT || pl_is_repeated(known);
    bool is_run = pl_is_run(known);
    bool is_odd = is_run ? !is_packed_as_usual(w, message, s) : !is_list && s->count > 1;
    bool has_brackets = is_odd || (is_run ? s->packed_count == 0 : is_list);

    put(w, is_odd ? "{\"" PL_KEY_EACH "\": " : "");
    group items = open_group(w, has_brackets ? "[" : "", has_brackets && !is_run && !w->is_in_row);
    pl_str rest = s->from;
    for (pl_spelt_field field;
         items.count < s->count && pl_take_spelt_field(w->depth, message, &rest, &field);) {
        if ((s->number != PL_OTHER_SLOT && field.wire.number != s->number) ||
            pl_slot_of(w->depth, message, &field) != s->number)
            continue;
        start_item(w, &items);
        if (s->number == PL_OTHER_SLOT)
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
        pl_spelt_field field;
        goes_on = pl_take_spelt_field(w->depth, message, &bytes, &field);
        size_t next = goes_on ? pl_slot_of(w->depth, message, &field) : SIZE_MAX;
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

static void put_message(writer *w, const pl_message *message, const pl_spelt_field *field)
{
    bool was_in_row = w->is_in_row;
    w->is_in_row = was_in_row || (w->depth > 0 && !holds_tables(message));
    w->depth++;
    pl_field_survey s;
    pl_survey_fields(w->depth, message, field->content, &s);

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
    put_message(w, message, &(pl_spelt_field){.wire = {.value = bytes.size}, .content = bytes});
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
