/* The walk reads the payload's bytes, so it shows what the decoder skips or overwrites too. It
 * takes from the datasets only what references lead to. */
#include "report/view/dump/fields.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "model/any_value.h"
#include "proto/json/json.h"
#include "proto/json/offsets.h"
#include "report/view/dump/raw.h"
#include "report/view/dump/referent.h"
#include "report/view/dump/value.h"

enum {
    /* Bounds the recursion: the envelope, and three messages for each level of a value. */
    DEEPEST = 16 + 3 * PL_DEEPEST_VALUE,
    LONGEST_MEMBER = 200,
};

typedef struct walker {
    pl_listing *listing;
    pl_page *page;
    const pl_document *document;
    pl_arena *arena;
    size_t datasets_begun;
    PL_VECTOR(pl_json_stretch) stretches; /* of JSON */
    size_t stretch;                       /* the one that the walk has got to */
} walker;

/* The dataset that a message is in. */
typedef struct scope {
    pl_resolver resolver; /* its `data` is NULL in bytes that the decoder did not read */
    uint32_t profiles_begun;
    uint32_t samples_begun;
} scope;

/* One occurrence of a field. */
typedef struct occurrence {
    const pl_field *field;
    pl_wire_field wire;
    const uint8_t *start;
    const uint8_t *end;
    size_t depth;
    size_t *index; /* of the field's next item */
} occurrence;

static bool keep_stretch(void *context, pl_json_stretch stretch)
{
    walker *w = context;
    PL_PUSH(w->arena, w->stretches) = stretch;
    return true;
}

static size_t offset_of(walker *w, const uint8_t *at)
{
    size_t offset = (size_t)(at - w->document->payload.data);
    if (w->stretches.count == 0)
        return offset;
    while (w->stretch + 1 < w->stretches.count && w->stretches.items[w->stretch].end <= offset)
        w->stretch++;
    return w->stretches.items[w->stretch].source;
}

static void put_index(const walker *w, size_t index)
{
    pl_put(w->page, "[");
    pl_put_unsigned(w->page, index);
    pl_put(w->page, "]");
}

static void start_field(walker *w, const occurrence *o, bool is_item)
{
    pl_start_line(w->listing, offset_of(w, o->start), o->depth);
    if (!o->field->name)
        pl_append_format(&w->page->text, "field %" PRIu64, o->wire.number);
    else if (w->document->text.data)
        pl_json_append_key(&w->page->text, o->field);
    else
        pl_put(w->page, o->field->name);
    if (is_item)
        put_index(w, *o->index);
}

/* Ends the line of a number, with what it means. */
static void end_with_number(walker *w, scope *in, const occurrence *o, uint64_t number)
{
    const pl_field *field = o->field;
    pl_put(w->page, ": ");
    pl_put_number(w->page, w->document->layout, field, number);
    if (in->resolver.data) {
        if (pl_referred_table(field) != PL_NO_TABLE)
            pl_put_referent(&in->resolver, pl_referred_table(field), number);
        else if (field->column == PL_VALUE)
            pl_put_value_type(&in->resolver, in->profiles_begun - 1, *o->index);
        else if (field->kind == PL_FIELD_SLICE_LENGTH)
            pl_put_sample_stack(&in->resolver, in->samples_begun - 1);
    }
    pl_end_line(w->listing);
    ++*o->index;
}

/* The wire form of JSON is ours, so its bytes would tell the reader nothing. */
static void list_leftover(walker *w, pl_str bytes, size_t depth)
{
    if (!w->document->text.data && bytes.size > 0)
        pl_list_hex(w->listing, bytes, offset_of(w, bytes.data), depth);
}

static void list_run(walker *w, scope *in, const occurrence *o)
{
    start_field(w, o, false);
    pl_end_line(w->listing);
    for (const uint8_t *at = o->wire.content; at < o->end;) {
        const uint8_t *start = at;
        uint64_t number;
        if (o->field->kind == PL_FIELD_FIXEDS && (size_t)(o->end - at) >= sizeof number) {
            number = pl_read_fixed64(at);
            at += sizeof number;
        } else if (o->field->kind == PL_FIELD_FIXEDS ||
                   pl_read_varint(&at, o->end, &number) != PL_WIRE_OK) {
            list_leftover(w, pl_str_between(start, o->end), o->depth + 1);
            return;
        }
        pl_start_line(w->listing, offset_of(w, start), o->depth + 1);
        put_index(w, *o->index);
        end_with_number(w, in, o, number);
    }
}

static void list_message(walker *w, scope *in, const pl_message *message, pl_str bytes,
                         size_t depth);

static scope begin_dataset(walker *w)
{
    size_t index = w->datasets_begun++;
    const pl_document *document = w->document;
    return (scope){.resolver = {w->page,
                                index < document->dataset_count ? &document->datasets[index] : NULL,
                                .arena = w->arena}};
}

static void list_dataset(walker *w, const pl_message *message, pl_str bytes, size_t depth)
{
    scope own = begin_dataset(w);
    list_message(w, &own, message, bytes, depth);
}

static void list_inner_message(walker *w, scope *in, const occurrence *o)
{
    pl_str content = pl_field_bytes(&o->wire);
    start_field(w, o, pl_is_repeated(o->field));
    pl_put(w->page, content.size == 0 ? ": empty" : "");
    pl_end_line(w->listing);
    ++*o->index;
    if (o->field->kind == PL_FIELD_DATASETS && in->resolver.data)
        list_dataset(w, o->field->message, content, o->depth + 1);
    else
        list_message(w, in, o->field->message, content, o->depth + 1);
}

static void list_untyped(walker *w, const occurrence *o)
{
    if (w->document->text.data && o->wire.number == PL_JSON_MEMBER_FIELD) {
        pl_str member = pl_field_bytes(&o->wire);
        pl_str head = pl_head_of_text(member, LONGEST_MEMBER);
        pl_start_line(w->listing, offset_of(w, o->start), o->depth);
        pl_append_printable(&w->page->text, head);
        pl_put(w->page, head.size < member.size ? "... (unknown)" : " (unknown)");
    } else {
        start_field(w, o, false);
        pl_put(w->page, ": ");
        pl_put_untyped(w->page, &o->wire);
        pl_put(w->page, o->field->name ? " (wrong wire type)" : " (unknown)");
    }
    pl_end_line(w->listing);
}

static bool is_as_declared(const occurrence *o)
{
    return o->field->name && pl_field_takes(o->field, o->wire.type);
}

static void list_field(walker *w, scope *in, const occurrence *o)
{
    if (!is_as_declared(o)) {
        list_untyped(w, o);
    } else if (o->wire.type != PL_WIRE_BYTES) {
        start_field(w, o, pl_is_repeated(o->field));
        end_with_number(w, in, o,
                        o->wire.type == PL_WIRE_VARINT ? o->wire.value
                                                       : pl_read_fixed64(o->wire.content));
    } else if (pl_is_run(o->field)) {
        list_run(w, in, o);
    } else if (o->field->message) {
        list_inner_message(w, in, o);
    } else {
        start_field(w, o, pl_is_repeated(o->field));
        pl_put(w->page, ": ");
        pl_put_string_or_bytes(w->page, o->field, pl_field_bytes(&o->wire));
        pl_end_line(w->listing);
        ++*o->index;
    }
}

/* Lists what is left of a message from a field that cannot be read. If that is a message that is
 * cut short, it may be most of the file, so its fields are listed as far as they go. */
static void list_rest(walker *w, const occurrence *o, pl_wire_status status)
{
    bool has_length = status == PL_WIRE_CUT && o->wire.type == PL_WIRE_BYTES && o->wire.value > 0;
    if (!has_length || !is_as_declared(o)) {
        list_leftover(w, pl_str_between(o->start, o->end), o->depth);
        return;
    }

    pl_str content = pl_str_between(o->wire.content, o->end);
    start_field(w, o, o->field->kind >= PL_FIELD_TEXTS && pl_is_repeated(o->field));
    pl_append_format(&w->page->text, ": cut short after %zu of %" PRIu64 " bytes", content.size,
                     o->wire.value);
    pl_end_line(w->listing);
    if (o->field->message)
        list_message(w, PL_NEW(w->arena, scope, 1), o->field->message, content, o->depth + 1);
    else
        list_leftover(w, content, o->depth + 1);
}

static void list_message(walker *w, scope *in, const pl_message *message, pl_str bytes,
                         size_t depth)
{
    if (depth > DEEPEST) {
        list_leftover(w, bytes, depth);
        return;
    }
    in->samples_begun += message->table == PL_SAMPLES;
    in->profiles_begun += (message->table == PL_PROFILES && !message->is_part) ||
                          pl_columns[message->inlined].target == PL_PROFILES;

    size_t seen[PL_MOST_FIELDS] = {0};
    for (const uint8_t *at = bytes.data, *end = at + bytes.size; at < end;) {
        occurrence o = {.start = at, .depth = depth};
        pl_wire_status status = pl_read_field(&at, end, &o.wire);
        o.field = pl_field_of(message, o.wire.number);
        o.index = &seen[o.field - message->fields];
        o.end = status == PL_WIRE_OK ? at : end;
        if (status != PL_WIRE_OK) {
            list_rest(w, &o, status);
            return;
        }
        list_field(w, in, &o);
    }
}

void pl_list_fields(pl_listing *listing, const pl_document *document, pl_arena *arena)
{
    walker w = {.listing = listing, .page = listing->page, .document = document, .arena = arena};
    if (document->text.data)
        pl_json_trace(document, keep_stretch, &w, arena);
    list_dataset(&w, document->layout->root, document->payload, 0);
}
