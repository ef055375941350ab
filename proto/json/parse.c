#include "proto/json/parse.h"

#include <stdalign.h>
#include <yajl/yajl_parse.h>

#include "proto/json/text.h"

enum {
    /* After half a surrogate pair, yajl 2.1 loses its place among the escapes and may read a few
     * bytes past the string. So whatever it reads has this much after it, and its idea of an
     * escaped string is not used. */
    MARGIN = 16,
};

typedef struct block {
    struct block *next; /* among the spare ones */
    size_t size;
    alignas(max_align_t) uint8_t bytes[];
} block;

struct pl_json_parser {
    pl_arena *arena;
    block *spare;
    pl_buffer unescaped;

    yajl_handle yajl;
    pl_json_handler *handler;
    void *context;
    pl_str text;
    size_t piece;        /* where the part that yajl is reading starts */
    pl_json_token token; /* the latest */
    bool is_too_deep;
    size_t deepest;
    PL_VECTOR(bool) is_object; /* for each bracket that is open */
};

pl_json_parser *pl_json_new_parser(pl_arena *arena)
{
    pl_json_parser *p = PL_NEW(arena, pl_json_parser, 1);
    p->arena = p->unescaped.arena = arena;
    p->deepest = PL_JSON_DEEPEST;
    return p;
}

pl_json_parser *pl_json_new_deep_parser(pl_arena *arena)
{
    pl_json_parser *p = pl_json_new_parser(arena);
    p->deepest = SIZE_MAX;
    return p;
}

/* ---- Memory for yajl, which holds a handful of blocks ---- */

static block *block_of(void *bytes)
{
    return (void *)((uint8_t *)bytes - offsetof(block, bytes));
}

static void *allocate(void *context, size_t size)
{
    pl_json_parser *p = context;
    for (block **link = &p->spare; *link; link = &(*link)->next) {
        block *spare = *link;
        if (spare->size == size) {
            *link = spare->next;
            return spare->bytes;
        }
    }
    block *fresh = pl_alloc(p->arena, sizeof *fresh + size + MARGIN, 1);
    fresh->size = size;
    return fresh->bytes;
}

static void release(void *context, void *bytes)
{
    pl_json_parser *p = context;
    if (!bytes)
        return;
    block *spare = block_of(bytes);
    spare->next = p->spare;
    p->spare = spare;
}

/* yajl grows its stack of states in small even steps, so blocks double to keep depth linear. */
static void *resize(void *context, void *bytes, size_t size)
{
    size_t old_size = bytes ? block_of(bytes)->size : 0;
    if (bytes && size <= old_size)
        return bytes;
    void *moved = allocate(context, PL_MAX(size, 2 * old_size));
    if (bytes)
        memcpy(moved, bytes, old_size);
    release(context, bytes);
    return moved;
}

/* ---- Tokens. yajl tells only where one ends. ---- */

static size_t token_end(const pl_json_parser *p)
{
    return p->piece + yajl_get_bytes_consumed(p->yajl);
}

static int emit(pl_json_parser *p, pl_json_kind kind, size_t size)
{
    size_t end = token_end(p);
    p->token = (pl_json_token){kind, end - size, end, {p->text.data + end - size, size}};
    return p->handler(p->context, &p->token);
}

PL_INLINE int emit_string(pl_json_parser *p, pl_json_kind kind, pl_str content)
{
    size_t end = token_end(p);
    const uint8_t *closing = p->text.data + end - 1;
    const uint8_t *opening = closing - content.size - 1;
    if (PL_UNLIKELY(content.data != opening + 1)) {
        size_t gap = p->token.end;
        opening = memchr(p->text.data + gap, '"', end - gap);
        p->unescaped.size = 0;
        pl_json_unescape(&p->unescaped, pl_str_between(opening + 1, closing));
        content = pl_buffer_bytes(&p->unescaped);
    }
    p->token = (pl_json_token){kind, (size_t)(opening - p->text.data), end, content};
    return p->handler(p->context, &p->token);
}

static int emit_opening(pl_json_parser *p, pl_json_kind kind)
{
    if (p->is_object.count == p->deepest) {
        p->is_too_deep = true;
        p->token.start = token_end(p) - 1;
        return false;
    }
    PL_PUSH(p->arena, p->is_object) = kind == PL_JSON_OBJECT;
    return emit(p, kind, 1);
}

static int on_null(void *context)
{
    return emit(context, PL_JSON_NULL, strlen("null"));
}

static int on_boolean(void *context, int value)
{
    return emit(context, value ? PL_JSON_TRUE : PL_JSON_FALSE, strlen(value ? "true" : "false"));
}

static int on_number(void *context, const char *text, size_t size)
{
    (void)text;
    return emit(context, PL_JSON_NUMBER, size);
}

static int on_string(void *context, const uint8_t *text, size_t size)
{
    return emit_string(context, PL_JSON_STRING, (pl_str){text, size});
}

static int on_key(void *context, const uint8_t *text, size_t size)
{
    return emit_string(context, PL_JSON_KEY, (pl_str){text, size});
}

static int on_object(void *context)
{
    return emit_opening(context, PL_JSON_OBJECT);
}

static int on_array(void *context)
{
    return emit_opening(context, PL_JSON_ARRAY);
}

/* yajl is stopped at the end of the object, since it would overlook an unfinished token after it.
 */
static int on_end(void *context)
{
    pl_json_parser *p = context;
    p->is_object.count--;
    return emit(p, PL_JSON_END, 1) && p->is_object.count > 0;
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_end,
    .yajl_start_array = on_array,
    .yajl_end_array = on_end,
};

/* ---- The whole text ---- */

static pl_json_result malformed(size_t offset, const char *expected)
{
    return (pl_json_result){PL_JSON_MALFORMED, offset, expected};
}

/* Works out from the last good token what had to come next, and where. */
static pl_json_result diagnose(const pl_json_parser *p)
{
    pl_json_kind last = p->token.kind;
    bool in_object = p->is_object.items[p->is_object.count - 1];
    size_t at = pl_json_skip_space(p->text, p->token.end);
    if (last == PL_JSON_KEY && p->text.data[at] != ':')
        return malformed(at, "':'");
    if (last != PL_JSON_OBJECT && last != PL_JSON_ARRAY) {
        if (last != PL_JSON_KEY && p->text.data[at] != ',')
            return malformed(at, in_object ? "',' or '}'" : "',' or ']'");
        at = pl_json_skip_space(p->text, at + 1);
    }
    if (at < p->text.size && p->text.data[at] == '"')
        return malformed(at, "a string with no raw control character or unknown escape");
    return malformed(at, in_object && last != PL_JSON_KEY ? "a key in double quotes" : "a value");
}

/* The end of the text is read from a copy, for the sake of the margin. */
static yajl_status feed(pl_json_parser *p)
{
    uint8_t tail[2 * MARGIN] = {0};
    size_t tail_size = PL_MIN(p->text.size - p->piece, MARGIN);
    size_t tail_start = p->text.size - tail_size;
    yajl_status status = yajl_parse(p->yajl, p->text.data + p->piece, tail_start - p->piece);
    if (status != yajl_status_ok)
        return status;
    p->piece = tail_start;
    memcpy(tail, p->text.data + tail_start, tail_size);
    return yajl_parse(p->yajl, tail, tail_size);
}

pl_json_result pl_json_parse(pl_json_parser *parser, pl_str text, pl_json_handler *handler,
                             void *context)
{
    pl_json_parser *p = parser;
    size_t start = pl_json_start(text);
    if (start == text.size)
        return (pl_json_result){.status = PL_JSON_CUT, .offset = text.size};
    if (text.data[start] != '{')
        return malformed(start, "an object");

    p->handler = handler;
    p->context = context;
    p->text = text;
    p->piece = start;
    p->is_too_deep = false;
    p->is_object.count = 0;
    p->yajl = yajl_alloc(&callbacks, &(yajl_alloc_funcs){allocate, resize, release, p}, p);
    yajl_config(p->yajl, yajl_dont_validate_strings, 1);
    yajl_status status = feed(p);
    yajl_free(p->yajl);

    if (status == yajl_status_ok)
        return (pl_json_result){.status = PL_JSON_CUT, .offset = text.size};
    if (status == yajl_status_error)
        return diagnose(p);
    if (p->is_object.count > 0)
        return (pl_json_result){.status = p->is_too_deep ? PL_JSON_TOO_DEEP : PL_JSON_STOPPED,
                                .offset = p->token.start};
    size_t rest = pl_json_skip_space(text, p->token.end);
    return rest < text.size ? malformed(rest, "nothing after the object")
                            : (pl_json_result){.status = PL_JSON_SOUND};
}
