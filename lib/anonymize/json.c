/* JSON, however damaged. A parser would stop at the first fault, so this only tells strings and
 * bare words from the punctuation between them, and follows the schema as far as it can. */
#include <inttypes.h>

#include "base/base64.h"
#include "base/hash.h"
#include "lib/anonymize/rewriter.h"
#include "lib/anonymize/words.h"
#include "proto/json/keys.h"
#include "proto/json/text.h"
#include "wrap/lines.h"

/* An object or array that is open. */
typedef struct level {
    const pl_message *message; /* of an object; NULL if it has none */
    const pl_field *field;     /* of the value that is due; NULL if it has none */
    bool is_array;
} level;

typedef struct scan {
    pl_rewriter *r;
    pl_buffer *out;
    pl_str rest;
    PL_VECTOR(level) levels; /* never empty */
    pl_buffer text;          /* of the string in hand */
    pl_buffer bytes;         /* that it encodes */
    pl_buffer stand_in;
    bool has_schema;
} scan;

static level *innermost(const scan *s)
{
    return &s->levels.items[s->levels.count - 1];
}

static bool is_in(uint8_t byte, const char *set)
{
    return byte != 0 && strchr(set, byte);
}

static bool holds_numbers(const pl_field *field)
{
    return field && (field->kind < PL_FIELD_TEXT || pl_is_run(field));
}

static bool is_number(pl_str text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!is_in(text.data[i], "0123456789+-.eE"))
            return false;
    return true;
}

/* The number of a label goes by its value if it is whole, and otherwise by its spelling. */
static pl_str rewrite_number(const scan *s, const pl_field *field, pl_str text)
{
    if (!pl_is_label_number(field) || !is_number(text))
        return text;
    bool is_negative = pl_str_starts_with(text, "-");
    bool is_whole = true;
    uint64_t number = 0;
    for (size_t i = is_negative; i < text.size; i++) {
        is_whole &= pl_is_digit(text.data[i]);
        number = 10 * number + (text.data[i] - (uint64_t)'0');
    }
    number = !is_whole ? pl_hash_bytes(0, text) : is_negative ? 0 - number : number;
    uint64_t stand_in = pl_number_for(s->r, number);
    if (stand_in == number)
        return text;
    bool has_fraction = !is_whole && field->scalar != PL_DOUBLE; /* which is a fault */
    return pl_str_of(pl_format(s->r->arena, "%" PRIu64 "%s", stand_in, has_fraction ? ".5" : ""));
}

/* ---- Strings ---- */

/* The size of the escape that starts `text`; 0 if it is none. */
static size_t escape_size(pl_str text)
{
    if (text.size >= 2 && is_in(text.data[1], "\"\\/bfnrt"))
        return 2;
    bool is_code = text.size >= 6 && text.data[1] == 'u' &&
                   pl_str_is_hex(pl_str_head(pl_str_skip(text, 2), 4));
    return is_code ? 6 : 0;
}

/* Takes a string off the text, and returns true with its content if it is well formed. Otherwise it
 * writes one with the same fault. A string ends with its line, so that the next record is read. */
static bool take_string(scan *s)
{
    pl_str inside = pl_str_skip(s->rest, 1);
    const char *fault = "";
    size_t size = 0;
    while (size < inside.size && inside.data[size] != '"' && inside.data[size] != '\n') {
        size_t step = inside.data[size] == '\\' ? escape_size(pl_str_skip(inside, size)) : 1;
        fault = step == 0 ? "\\?" : inside.data[size] < ' ' ? "\t" : fault;
        size += PL_MAX(step, 1);
    }
    bool is_closed = size < inside.size && inside.data[size] == '"';
    s->rest = pl_str_skip(inside, size + is_closed);
    if (is_closed && !*fault) {
        s->text.size = 0;
        pl_json_unescape(&s->text, pl_str_head(inside, size));
        return true;
    }
    pl_append_format(s->out, "\"%s", s->rest.size > 0 || is_closed ? fault : "");
    pl_put_filler(s->r, s->out, size);
    pl_append_text(s->out, is_closed ? "\"" : "");
    return false;
}

/* Text outside the schema may still be a word of Pyroscope's sample_type_config. */
static pl_str loose_text(const scan *s, pl_str text)
{
    if (!s->has_schema && pl_is_protocol_word(text))
        return text;
    return pl_stand_in(&s->r->stand_ins, text, s->has_schema ? PL_USE_UNKNOWN : PL_USE_WORD);
}

/* A key of another layout, or in the wrong place, is a fault to keep. */
static const pl_field *field_named(const scan *s, const pl_message *message, pl_str key)
{
    if (!message)
        return NULL;
    size_t number = pl_json_field_number(message, key);
    if (number > 0)
        return &message->fields[number];
    number = pl_find_number(&s->r->field_names, key);
    return number > 0 ? s->r->fields.items[number - 1] : NULL;
}

/* What is dropped becomes null, which is as if it were not there. */
static void drop_value(scan *s)
{
    pl_str value = pl_skip_space(pl_str_skip(pl_skip_space(s->rest), 1));
    if (value.size == 0 || !is_in(value.data[0], "\"["))
        return;
    uint8_t closer = value.data[0] == '[' ? ']' : '"';
    size_t size = 1;
    while (size < value.size && value.data[size] != closer && !is_in(value.data[size], ":{}"))
        size++;
    if (size < value.size && value.data[size] == closer) {
        pl_append_text(s->out, ":null");
        s->rest = pl_str_skip(value, size + 1);
    }
}

static void put_key(scan *s, pl_str key)
{
    level *object = innermost(s);
    object->field = field_named(s, object->message, key);
    pl_json_quote(s->out, object->field ? key : loose_text(s, key));
    if (object->field && pl_drops_field(s->r, object->field))
        drop_value(s);
}

static pl_str encoded_stand_in(scan *s, const pl_field *field, pl_str text)
{
    s->bytes.size = s->stand_in.size = 0;
    bool is_hex = field->scalar == PL_ID && pl_decode_hex(&s->bytes, text);
    if (!is_hex && !pl_decode_base64(&s->bytes, text)) {
        pl_put_filler(s->r, &s->stand_in, text.size);
        return pl_buffer_bytes(&s->stand_in);
    }
    pl_put_field_text(s->r, &s->stand_in, field, pl_buffer_bytes(&s->bytes));
    s->bytes.size = 0;
    (is_hex ? pl_append_hex : pl_append_base64)(&s->bytes, pl_buffer_bytes(&s->stand_in));
    return pl_buffer_bytes(&s->bytes);
}

static void put_string(scan *s)
{
    if (!take_string(s)) {
        innermost(s)->field = NULL;
        return;
    }
    pl_str text = pl_buffer_bytes(&s->text);
    const pl_field *field = innermost(s)->field;
    if (pl_str_starts_with(pl_skip_space(s->rest), ":"))
        put_key(s, text);
    else if (holds_numbers(field) && (is_number(text) || pl_is_protocol_word(text)))
        pl_json_quote(s->out, rewrite_number(s, field, text));
    else if (field && (field->scalar == PL_ID || field->scalar == PL_BYTES))
        pl_json_quote(s->out, encoded_stand_in(s, field, text));
    else
        pl_json_quote(s->out, loose_text(s, text));
}

/* ---- The rest ---- */

/* The end of a text may cut one. */
static bool is_literal(pl_str word)
{
    static const char *const literals[] = {"true", "false", "null"};
    for (size_t i = 0; i < PL_COUNT_OF(literals); i++)
        if (pl_str_equal(pl_str_head(pl_str_of(literals[i]), word.size), word))
            return true;
    return false;
}

static void put_word(scan *s)
{
    size_t size = 1;
    while (size < s->rest.size && !is_in(s->rest.data[size], "{}[]:,\" \t\r\n"))
        size++;
    pl_str word = pl_str_head(s->rest, size);
    s->rest = pl_str_skip(s->rest, size);
    const pl_field *field = innermost(s)->field;
    if (is_literal(word) || pl_str_is(word, "\xef\xbb\xbf"))
        pl_append(s->out, word);
    else if (is_number(word) && holds_numbers(field))
        pl_append(s->out, rewrite_number(s, field, word));
    else if (is_number(word))
        pl_append_text(s->out, "1");
    else
        pl_put_blanked(s->r, s->out, word);
}

static void follow(scan *s, uint8_t mark, const pl_message *root)
{
    const pl_field *field = innermost(s)->field;
    const pl_message *message = s->levels.count == 1 ? root : field ? field->message : NULL;
    if (mark == '{')
        PL_PUSH(s->r->arena, s->levels) = (level){.message = message};
    else if (mark == '[')
        PL_PUSH(s->r->arena, s->levels) = (level){.field = field, .is_array = true};
    else if (is_in(mark, "}]") && s->levels.count > 1)
        s->levels.count--;
    else if (mark == ',' && !innermost(s)->is_array)
        innermost(s)->field = NULL;
}

void pl_rewrite_json(pl_rewriter *r, pl_buffer *out, const pl_message *message, pl_str text)
{
    pl_buffer empty = {.arena = r->arena};
    scan s = {
        r, out, text, .text = empty, .bytes = empty, .stand_in = empty, .has_schema = message};
    PL_PUSH(r->arena, s.levels) = (level){0};
    while (s.rest.size > 0) {
        uint8_t first = s.rest.data[0];
        if (first == '"') {
            put_string(&s);
        } else if (is_in(first, "{}[]:, \t\r\n")) {
            follow(&s, first, message);
            pl_append(out, pl_str_head(s.rest, 1));
            s.rest = pl_str_skip(s.rest, 1);
        } else {
            put_word(&s);
        }
    }
}
