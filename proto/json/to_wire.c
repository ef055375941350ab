/* Text to the wire format. It is read under the best layout so far, and again from the start when
 * a key calls for another. Such keys come early, so the passes before the last are short. */
#include "base/utf8.h"
#include "base/wire_out.h"
#include "proto/json/choice.h"
#include "proto/json/json.h"
#include "proto/json/offsets.h"
#include "proto/json/scalar.h"
#include "proto/json/text.h"

/* A field whose length is not known yet. All zeros is none. */
typedef struct open_field {
    size_t content;
    size_t outer_shift;
} open_field;

/* An object, and the member that it has got to. */
typedef struct level {
    pl_json_place *place;
    const pl_message *message;
    open_field self;
    uint32_t written; /* a bit for each field number */

    const pl_json_key *key; /* NULL if no layout defines it */
    size_t key_start;
    const pl_field *field;
    size_t number;
    bool in_array;
    open_field run;
} level;

typedef struct reader {
    pl_document *document;
    pl_arena *notes;
    pl_json_places *places;
    pl_json_choice choice;
    pl_buffer out;
    pl_buffer scratch;
    bool is_stopped;

    level *levels;        /* PL_JSON_DEEPEST of them */
    level *top;           /* NULL outside the object */
    size_t skipped_depth; /* within a value that is passed over */

    /* To find where the bytes of the finished payload came from. */
    pl_json_tracer *tracer; /* or NULL */
    void *context;
    size_t shift; /* how far the lengths of the open fields will move what is written now */
} reader;

/* ---- Output ---- */

/* Says which offset of the text has led to the latest bytes. */
PL_INLINE void credit(reader *r, size_t offset)
{
    if (PL_UNLIKELY(r->tracer) && !r->is_stopped)
        r->is_stopped = !r->tracer(r->context, (pl_json_stretch){r->out.size + r->shift, offset});
}

static open_field open_length(reader *r, size_t number, size_t offset)
{
    open_field field = {pl_open_length(&r->out, number), r->shift};
    if (PL_UNLIKELY(r->tracer)) {
        pl_str payload = r->document->payload;
        for (size_t at = field.content - 1 + r->shift;
             at < payload.size && payload.data[at] >= 0x80; at++)
            r->shift++;
        credit(r, offset);
    }
    return field;
}

static void close_length(reader *r, open_field *field)
{
    if (field->content == 0)
        return;
    pl_close_length(&r->out, field->content);
    r->shift = field->outer_shift;
    *field = (open_field){0};
}

static void put_packed(reader *r, level *at, uint64_t number)
{
    if (at->run.content == 0)
        at->run = open_length(r, at->number, at->key_start);
    uint8_t *to = pl_buffer_reserve(&r->out, PL_LONGEST_VARINT);
    to = at->field->kind == PL_FIELD_FIXEDS ? pl_write_fixed64(to, number)
                                            : pl_write_varint(to, number);
    r->out.size = (size_t)(to - r->out.data);
}

/* A zero also counts where it overrides an earlier member with the same key. */
static bool is_zero_kept(const level *at)
{
    return at->in_array || at->field->kind == PL_FIELD_OPTIONAL_REF || pl_is_oneof(at->message) ||
           at->written >> at->number & 1;
}

static void put_scalar(reader *r, level *at, const pl_json_scalar *value)
{
    if (value->number == 0 && value->bytes.size == 0 && !is_zero_kept(at))
        return;
    at->written |= UINT32_C(1) << at->number;
    pl_wire_type type = pl_json_wire_type(at->field);
    if (type == PL_WIRE_VARINT)
        pl_put_head(&r->out, at->number, type, value->number);
    else if (type == PL_WIRE_FIXED64)
        pl_put_fixed64(&r->out, at->number, value->number);
    else
        pl_put_bytes(&r->out, at->number, value->bytes);
}

/* ---- Faults ---- */

static const char *key_of(const reader *r, const level *at)
{
    return pl_excerpt(r->notes, at->key->text);
}

static const char *source_of(const reader *r, const pl_json_token *token)
{
    if (token->kind == PL_JSON_OBJECT)
        return "an object";
    if (token->kind == PL_JSON_ARRAY)
        return "an array";
    return pl_excerpt(r->notes, pl_json_source(r->document->text, token));
}

static void note_snake_case(reader *r, const level *at)
{
    pl_damage *damage = pl_note_damage(r->document, PL_DAMAGE_JSON_SPELLING, at->key_start);
    if (!damage)
        return;
    pl_buffer proper = {.arena = r->notes};
    pl_json_append_key(&proper, at->field);
    damage->description =
        pl_format(r->notes, "the key \"%s\" is in snake_case; OTLP/JSON has \"%s\"", key_of(r, at),
                  pl_buffer_text(&proper));
}

static void note_spelling(reader *r, const level *at, const pl_json_token *token,
                          pl_json_reading reading)
{
    /* The specification asks for hex only in trace and span ids. */
    if (at->field->column == PL_PROFILE_ID)
        return;
    pl_damage *damage = pl_note_damage(r->document, PL_DAMAGE_JSON_SPELLING, token->start);
    if (!damage)
        return;
    bool is_id = reading == PL_JSON_BASE64_ID;
    damage->description = pl_format(r->notes, "\"%s\" is %s, %s; OTLP/JSON has %s", key_of(r, at),
                                    source_of(r, token), is_id ? "in base64" : "a name",
                                    is_id ? "hex" : "the number");
}

PL_COLD static void note_no_layout(reader *r, const level *at)
{
    pl_damage *damage = pl_note_damage(r->document, PL_DAMAGE_NO_LAYOUT, at->key_start);
    if (damage)
        damage->description = pl_json_explain_refusal(&r->choice, at->key, r->notes);
}

PL_COLD static void note_fault(reader *r, pl_json_result result)
{
    static const pl_damage_kind kinds[] = {
        [PL_JSON_CUT] = PL_DAMAGE_JSON_CUT,
        [PL_JSON_MALFORMED] = PL_DAMAGE_JSON_SYNTAX,
        [PL_JSON_TOO_DEEP] = PL_DAMAGE_OVER_LIMIT,
    };
    pl_damage *damage = pl_note_damage(r->document, kinds[result.status], result.offset);
    if (!damage)
        return;
    pl_str text = r->document->text;
    const char *position = pl_json_position(text, result.offset, r->notes);
    if (result.status == PL_JSON_CUT) {
        damage->description =
            pl_format(r->notes, "the JSON ends at %s, before its object is closed", position);
    } else if (result.status == PL_JSON_TOO_DEEP) {
        damage->description = pl_format(r->notes, "the JSON nests more than %d levels deep at %s",
                                        PL_JSON_DEEPEST, position);
    } else {
        pl_str found = pl_json_rest_of_line(text, result.offset);
        damage->description = pl_format(r->notes, "%s: expected %s, found `%s`", position,
                                        result.expected, pl_excerpt(r->notes, found));
    }
}

/* ---- Tokens ---- */

/* Passes over a token of a value that has no field. If it ends an unknown member, that is carried.
 */
static void skip(reader *r, const pl_json_token *token)
{
    if (token->kind == PL_JSON_OBJECT || token->kind == PL_JSON_ARRAY)
        r->skipped_depth++;
    else if (token->kind == PL_JSON_END)
        r->skipped_depth--;

    const level *at = r->top;
    if (r->skipped_depth > 0 || at->key)
        return;
    const uint8_t *text = r->document->text.data;
    pl_put_bytes(&r->out, PL_JSON_MEMBER_FIELD,
                 pl_str_between(text + at->key_start, text + token->end));
    credit(r, at->key_start);
}

/* Marks the tables of a skipped value as the decoder does those of a skipped field. Returns the
 * one that it would have added to, or PL_NO_TABLE. */
static pl_table mark_damaged_tables(reader *r)
{
    const level *at = r->top;
    while (at->message->table == PL_NO_TABLE)
        at--;
    pl_table filled = pl_field_table(at->field);
    if (at != r->levels)
        r->document->damaged_tables |= PL_TABLE_BIT(at->message->table);
    if (filled != PL_NO_TABLE)
        r->document->damaged_tables |= PL_TABLE_BIT(filled);
    return at == r->top ? filled : PL_NO_TABLE;
}

/* A row of a dictionary is left blank, not out, or every later index would be off by one. */
PL_COLD static void reject(reader *r, const pl_json_token *token, const char *expected)
{
    const level *at = r->top;
    pl_damage *damage = pl_note_damage(r->document, PL_DAMAGE_JSON_VALUE, token->start);
    if (damage)
        damage->description = pl_format(r->notes, "%s\"%s\" must be %s, but is %s",
                                        at->in_array ? "an element of " : "", key_of(r, at),
                                        expected, source_of(r, token));
    pl_table filled = mark_damaged_tables(r);
    if (at->in_array && filled != PL_NO_TABLE && pl_tables[filled].is_dictionary) {
        pl_put_bytes(&r->out, at->number, (pl_str){0});
        credit(r, token->start);
    }
    skip(r, token);
}

static void enter(reader *r, level *at, pl_json_place *place, open_field self)
{
    at->place = place;
    at->message = place->messages[r->choice.release];
    at->self = self;
    at->written = 0;
    at->in_array = false;
    r->top = at;
}

/* `offset` is that of the key, or of the token itself if it is an element. */
static void read_value(reader *r, level *at, const pl_json_token *token, size_t offset)
{
    const pl_field *field = at->field;
    if (field->message) {
        if (PL_LIKELY(token->kind == PL_JSON_OBJECT))
            enter(r, at + 1, at->key->inner, open_length(r, at->number, offset));
        else
            reject(r, token, "an object");
        return;
    }

    pl_json_scalar value;
    pl_json_reading reading = pl_json_read_scalar(field->scalar, token, &r->scratch, &value);
    if (PL_UNLIKELY(reading == PL_JSON_UNFIT)) {
        reject(r, token, pl_json_describe(field->scalar));
        return;
    }
    if (PL_UNLIKELY(reading != PL_JSON_PROPER))
        note_spelling(r, at, token, reading);
    if (pl_is_run(field))
        put_packed(r, at, value.number);
    else
        put_scalar(r, at, &value);
    credit(r, offset);
}

/* A key is judged only now, since with null it is as if it were not there. */
static void read_member(reader *r, level *at, const pl_json_token *token)
{
    if (PL_UNLIKELY(!at->key || token->kind == PL_JSON_NULL)) {
        skip(r, token);
        return;
    }
    pl_otlp_release release = r->choice.release;
    if (PL_UNLIKELY(!pl_json_narrow(&r->choice, at->key, token->kind == PL_JSON_ARRAY))) {
        note_no_layout(r, at);
        skip(r, token);
        return;
    }
    if (PL_UNLIKELY(r->choice.release != release)) {
        r->is_stopped = true;
        return;
    }

    at->number = at->key->numbers[release];
    at->field = &at->message->fields[at->number];
    if (PL_UNLIKELY(at->key->is_snake_case))
        note_snake_case(r, at);
    if (!pl_is_repeated(at->field)) {
        read_value(r, at, token, at->key_start);
    } else if (PL_LIKELY(token->kind == PL_JSON_ARRAY)) {
        at->in_array = true;
        at->run = (open_field){0};
    } else {
        reject(r, token, "an array");
    }
}

static void read_end(reader *r, level *at)
{
    if (at->in_array) {
        close_length(r, &at->run);
        at->in_array = false;
    } else {
        close_length(r, &at->self);
        r->top = at == r->levels ? NULL : at - 1;
    }
}

static bool read_token(void *context, const pl_json_token *token)
{
    reader *r = context;
    level *at = r->top;
    if (PL_UNLIKELY(!at)) {
        enter(r, r->levels, pl_json_root(r->places), (open_field){0});
    } else if (PL_UNLIKELY(r->skipped_depth > 0)) {
        skip(r, token);
    } else if (token->kind == PL_JSON_KEY) {
        at->key = pl_json_find_key(r->places, at->place, token->content);
        at->key_start = token->start;
    } else if (token->kind == PL_JSON_END) {
        read_end(r, at);
    } else if (at->in_array) {
        read_value(r, at, token, token->start);
    } else {
        read_member(r, at, token);
    }
    return !r->is_stopped;
}

/* ---- Passes ---- */

static reader new_reader(pl_document *document, const pl_layout *layout, pl_json_places *places,
                         pl_arena *arena, pl_arena *notes)
{
    return (reader){
        .document = document,
        .notes = notes,
        .places = places,
        .choice = pl_json_new_choice(layout),
        .out = {.arena = arena},
        .scratch = {.arena = arena},
        .levels = pl_alloc(arena, PL_JSON_DEEPEST, sizeof(level)),
    };
}

static pl_json_result read_text(reader *r, pl_json_parser *parser)
{
    r->out.size = 0;
    r->is_stopped = false;
    r->top = NULL;
    return pl_json_parse(parser, r->document->text, read_token, r);
}

void pl_json_to_wire(pl_document *document, const pl_layout *layout, pl_json_places *places,
                     pl_arena *arena, pl_arena *notes)
{
    reader r = new_reader(document, layout, places, arena, notes);
    pl_json_parser *parser = pl_json_new_parser(arena);
    pl_buffer_reserve(&r.out, document->text.size / 2);

    const pl_document before = *document;
    pl_json_result result;
    while ((result = read_text(&r, parser)).status == PL_JSON_STOPPED)
        *document = before;

    document->layout = &pl_otlp_layouts[r.choice.release];
    document->payload = result.status == PL_JSON_SOUND ? pl_buffer_bytes(&r.out) : (pl_str){0};
    if (result.status != PL_JSON_SOUND)
        note_fault(&r, result);
}

void pl_json_trace(const pl_document *document, pl_json_tracer *tracer, void *context,
                   pl_arena *scratch)
{
    pl_document copy = *document;
    pl_json_places places = {.arena = scratch};
    reader r = new_reader(&copy, document->layout, &places, scratch, scratch);
    r.tracer = tracer;
    r.context = context;
    read_text(&r, pl_json_new_parser(scratch));
}
