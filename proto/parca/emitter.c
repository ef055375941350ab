#include "proto/parca/emitter.h"

#include "base/wire_out.h"
#include "proto/json/json.h"

enum {
    WIDEST_INDENT = 256, /* in bytes, or a deep tree would take space by the square */
};

/* A length is known only once its message ends. Moving the content up to make room for it would
 * take time by the square of the depth, so all lengths are put in at the end. */
typedef struct length {
    size_t offset; /* among the bytes without lengths */
    size_t value;
} length;

typedef struct level {
    pl_parca_kind kind;
    uint16_t emitted; /* a bit for each number */
    uint8_t list;     /* the number of the JSON array that is open in it, or 0 */
    size_t length;    /* its position among the lengths */
    size_t start;     /* its content's offset, with all lengths that were known by then */
} level;

struct pl_parca_emitter {
    const pl_parca_fields *like;
    pl_buffer out;
    PL_VECTOR(level) levels;

    PL_VECTOR(length) lengths;
    size_t size_of_lengths; /* of the messages that have ended */

    pl_json_style style;
    size_t depth;
    bool is_first; /* in its brackets */
};

static level *innermost(const pl_parca_emitter *e)
{
    return &e->levels.items[e->levels.count - 1];
}

pl_parca_kind pl_emitted_kind(const pl_parca_emitter *emitter)
{
    return innermost(emitter)->kind;
}

bool pl_has_emitted(const pl_parca_emitter *emitter, unsigned number)
{
    return innermost(emitter)->emitted >> number & 1;
}

/* ---- JSON ---- */

static void break_line(pl_parca_emitter *e)
{
    if (!e->style.indent)
        return;
    pl_append_text(&e->out, e->style.newline);
    pl_str indent = pl_str_of(e->style.indent);
    for (size_t i = 0; indent.size > 0 && i < PL_MIN(e->depth, WIDEST_INDENT / indent.size); i++)
        pl_append(&e->out, indent);
}

static void separate(pl_parca_emitter *e)
{
    pl_append_text(&e->out, e->is_first ? "" : ",");
    e->is_first = false;
    break_line(e);
}

static void open_bracket(pl_parca_emitter *e, const char *bracket)
{
    pl_append_text(&e->out, bracket);
    e->depth++;
    e->is_first = true;
}

static void close_bracket(pl_parca_emitter *e, const char *bracket)
{
    e->depth--;
    if (!e->is_first)
        break_line(e);
    pl_append_text(&e->out, bracket);
    e->is_first = false;
}

static void end_list(pl_parca_emitter *e)
{
    if (innermost(e)->list)
        close_bracket(e, "]");
    innermost(e)->list = 0;
}

/* Writes all that comes before the value. */
static void start_member(pl_parca_emitter *e, unsigned number, const pl_parca_member *member)
{
    if (innermost(e)->list != number) {
        end_list(e);
        separate(e);
        pl_append_text(&e->out, "\"");
        pl_append_text(&e->out, member->json_name && !e->like->is_snake_case ? member->json_name
                                                                             : member->name);
        pl_append_text(&e->out, e->style.indent ? "\": " : "\":");
        if (!member->is_repeated)
            return;
        open_bracket(e, "[");
        innermost(e)->list = (uint8_t)number;
    }
    separate(e);
}

/* ---- Either encoding ---- */

static const pl_parca_member *start_field(pl_parca_emitter *e, unsigned number)
{
    const pl_parca_member *member = pl_parca_member_of(innermost(e)->kind, number);
    innermost(e)->emitted |= (uint16_t)(1U << number);
    if (e->like->is_json)
        start_member(e, number, member);
    return member;
}

void pl_emit_scalar(pl_parca_emitter *emitter, unsigned number, pl_json_scalar value)
{
    const pl_parca_member *member = start_field(emitter, number);
    if (emitter->like->is_json)
        pl_json_append_scalar(&emitter->out, member->scalar, value);
    else if (pl_parca_wire_type(member) == PL_WIRE_BYTES)
        pl_put_bytes(&emitter->out, number, value.bytes);
    else
        pl_put_head(&emitter->out, number, PL_WIRE_VARINT, value.number);
}

void pl_emit_verbatim(pl_parca_emitter *emitter, pl_str whole)
{
    if (emitter->like->is_json) {
        end_list(emitter);
        separate(emitter);
    }
    pl_append(&emitter->out, whole);
}

void pl_emit_opening(pl_parca_emitter *emitter, unsigned number)
{
    pl_parca_emitter *e = emitter;
    level inner = {.kind = start_field(e, number)->kind, .length = e->lengths.count};
    if (e->like->is_json) {
        open_bracket(e, "{");
    } else {
        *pl_buffer_reserve(&e->out, 1) = (uint8_t)(number << 3 | PL_WIRE_BYTES);
        e->out.size++;
        PL_PUSH(e->out.arena, e->lengths) = (length){e->out.size, 0};
        inner.start = e->out.size + e->size_of_lengths;
    }
    PL_PUSH(e->out.arena, e->levels) = inner;
}

void pl_emit_closing(pl_parca_emitter *emitter)
{
    pl_parca_emitter *e = emitter;
    if (e->like->is_json) {
        end_list(e);
        close_bracket(e, "}");
    } else {
        size_t size = e->out.size + e->size_of_lengths - innermost(e)->start;
        uint8_t varint[PL_LONGEST_VARINT];
        e->lengths.items[innermost(e)->length].value = size;
        e->size_of_lengths += (size_t)(pl_write_varint(varint, size) - varint);
    }
    e->levels.count--;
}

pl_parca_emitter *pl_start_emitting(const pl_parca_fields *like, pl_arena *arena)
{
    pl_parca_emitter *e = PL_NEW(arena, pl_parca_emitter, 1);
    e->like = like;
    e->out.arena = arena;
    pl_buffer_reserve(&e->out, like->source.size + like->source.size / 8);
    PL_PUSH(arena, e->levels) = (level){.kind = like->items[PL_PARCA_TOP].kind};
    if (like->is_json) {
        e->style = pl_json_style_of(like->source, arena);
        open_bracket(e, "{");
    }
    return e;
}

static pl_str insert_lengths(const pl_parca_emitter *e)
{
    pl_str bytes = pl_buffer_bytes(&e->out);
    pl_buffer whole = {.arena = e->out.arena};
    pl_buffer_reserve(&whole, bytes.size + e->size_of_lengths + PL_LONGEST_VARINT);
    size_t done = 0;
    for (size_t i = 0; i < e->lengths.count; i++) {
        length next = e->lengths.items[i];
        pl_append(&whole, (pl_str){bytes.data + done, next.offset - done});
        done = next.offset;
        uint8_t *end = pl_write_varint(pl_buffer_reserve(&whole, PL_LONGEST_VARINT), next.value);
        whole.size = (size_t)(end - whole.data);
    }
    pl_append(&whole, pl_str_skip(bytes, done));
    return pl_buffer_bytes(&whole);
}

pl_str pl_finish_emitting(pl_parca_emitter *emitter)
{
    if (!emitter->like->is_json)
        return insert_lengths(emitter);
    pl_emit_closing(emitter);
    if (pl_str_ends_with(emitter->like->source, "\n"))
        pl_append_text(&emitter->out, emitter->style.newline);
    return pl_buffer_bytes(&emitter->out);
}
