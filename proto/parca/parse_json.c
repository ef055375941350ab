/* The JSON encoding, as protobuf defines it and as grpcurl and Parca's gateway write it. */
#include "base/utf8.h"
#include "proto/json/text.h"
#include "proto/parca/fields.h"

typedef struct parser {
    pl_parca_fields *fields;
    pl_document *document;
    pl_buffer decoded; /* the bytes of the last string in base64 */

    bool has_begun;
    unsigned number; /* of the member in hand */
    size_t key;      /* its offset */
    bool is_in_list;
    bool is_list_empty;
    size_t skipped_depth; /* of the brackets that are open in a value that is passed over */
    bool keeps_skipped;

    uint32_t first_name; /* of a node; with no meta anywhere, that is the shape of 2021 */
    bool has_meta;
} parser;

static const pl_parca_member *member_in_hand(const parser *p)
{
    return pl_parca_member_of(pl_parca_open_kind(p->fields), p->number);
}

static void keep_member(const parser *p, const pl_json_token *last)
{
    pl_str whole = {p->fields->source.data + p->key, last->end - p->key};
    pl_parca_add_verbatim(p->fields, p->number, whole, p->document);
}

/* Takes the tokens of a value that is not looked into, from its first. */
static void skip(parser *p, const pl_json_token *token)
{
    p->skipped_depth += token->kind == PL_JSON_OBJECT || token->kind == PL_JSON_ARRAY;
    p->skipped_depth -= token->kind == PL_JSON_END;
    if (p->skipped_depth == 0 && p->keeps_skipped)
        keep_member(p, token);
}

static void refuse(parser *p, const pl_json_token *token, const char *expected)
{
    pl_damage *damage = pl_note_damage(p->document, PL_DAMAGE_JSON_VALUE, token->start);
    pl_arena *arena = p->document->import->arena;
    const pl_parca_member *member = member_in_hand(p);
    if (damage)
        damage->description = pl_format(
            arena, "%s\"%s\" must be %s, at %s", p->is_in_list ? "each item of " : "",
            member->json_name && !p->fields->is_snake_case ? member->json_name : member->name,
            expected, pl_json_position(p->fields->source, token->start, arena));
    p->keeps_skipped = false;
    skip(p, token);
}

static void take_key(parser *p, const pl_json_token *token)
{
    pl_parca_fields *fields = p->fields;
    pl_parca_kind kind = pl_parca_open_kind(fields);
    p->key = token->start;
    p->number = pl_parca_number_of_key(kind, token->content);
    const pl_parca_member *member = member_in_hand(p);
    fields->is_snake_case |= member->json_name && pl_str_is(token->content, member->name);
    if (kind != PL_PARCA_ROOT && kind != PL_PARCA_NODE)
        return;
    p->has_meta |= member->kind == PL_PARCA_META;
    if (p->number == 0 && !fields->old_member && pl_str_is(token->content, "childrenList"))
        fields->old_member = (uint32_t)fields->count;
    if (p->number == 0 && !p->first_name && pl_str_is(token->content, "name"))
        p->first_name = (uint32_t)fields->count;
}

static void take_scalar(parser *p, const pl_json_token *token, size_t offset)
{
    pl_scalar type = member_in_hand(p)->scalar;
    pl_json_scalar value;
    if (pl_json_read_scalar(type, token, &p->decoded, &value) == PL_JSON_UNFIT) {
        refuse(p, token, pl_json_describe(type));
        return;
    }
    pl_str bytes = value.bytes;
    if (bytes.size > 0 && bytes.data != p->fields->source.data + token->start + 1)
        value.bytes = pl_copy_str(p->fields->arena, bytes);
    pl_parca_add_scalar(p->fields, p->number, offset, value);
}

static void take_item(parser *p, const pl_json_token *token)
{
    size_t offset = p->is_in_list ? token->start : p->key;
    p->is_list_empty = false;
    if (!member_in_hand(p)->kind) {
        take_scalar(p, token, offset);
    } else if (token->kind != PL_JSON_OBJECT) {
        refuse(p, token, "an object");
    } else {
        pl_parca_open(p->fields, p->number, offset, p->document);
        p->is_in_list = false;
    }
}

static void take_value(parser *p, const pl_json_token *token)
{
    const pl_parca_member *member = member_in_hand(p);
    if (!member->name || member->is_opaque || token->kind == PL_JSON_NULL) {
        p->keeps_skipped = true;
        skip(p, token);
    } else if (!member->is_repeated) {
        take_item(p, token);
    } else if (token->kind == PL_JSON_ARRAY) {
        p->is_in_list = p->is_list_empty = true;
    } else {
        refuse(p, token, "an array");
    }
}

static void take_end(parser *p, const pl_json_token *token)
{
    if (p->is_in_list) {
        if (p->is_list_empty)
            keep_member(p, token);
        p->is_in_list = p->is_list_empty = false;
        return;
    }
    uint32_t message = p->fields->open;
    p->number = p->fields->items[message].number;
    p->is_in_list = pl_parca_member_at(p->fields, message)->is_repeated;
    pl_parca_close(p->fields);
}

static bool take_token(void *context, const pl_json_token *token)
{
    parser *p = context;
    if (!p->has_begun)
        p->has_begun = true;
    else if (p->skipped_depth > 0)
        skip(p, token);
    else if (token->kind == PL_JSON_KEY)
        take_key(p, token);
    else if (token->kind == PL_JSON_END)
        take_end(p, token);
    else if (p->is_in_list)
        take_item(p, token);
    else
        take_value(p, token);
    return true;
}

static void note_failure(pl_document *document, pl_str text, pl_json_result result)
{
    pl_arena *arena = document->import->arena;
    bool is_cut = result.status == PL_JSON_CUT;
    pl_damage *damage = pl_note_damage(
        document, is_cut ? PL_DAMAGE_JSON_CUT : PL_DAMAGE_JSON_SYNTAX, result.offset);
    if (!damage)
        return;
    const char *position = pl_json_position(text, result.offset, arena);
    if (is_cut) {
        damage->description = pl_format(arena, "the response ends at %s, unfinished", position);
        damage->advice = "run the query again, and save the whole response";
        return;
    }
    damage->description =
        pl_format(arena, "expected %s at %s, before `%s`", result.expected, position,
                  pl_excerpt(arena, pl_json_rest_of_line(text, result.offset)));
}

void pl_parse_parca_json(pl_parca_fields *fields, pl_parca_kind top, pl_document *document)
{
    fields->is_json = true;
    pl_parca_begin(fields, top, document);
    parser p = {fields, document, .decoded = {.arena = fields->arena}};
    pl_str text = fields->source;
    pl_json_result result =
        pl_json_parse(pl_json_new_deep_parser(fields->arena), text, take_token, &p);
    if (p.first_name && !p.has_meta)
        fields->old_member = p.first_name;
    bool is_sound = result.status == PL_JSON_SOUND;
    bool is_followed = fields->open == PL_PARCA_ABSENT && !is_sound;
    if (is_followed && text.data[result.offset] == '{')
        document->damage[PL_DAMAGE_RESTARTED] =
            (pl_damage){1, result.offset, "a second response follows the first", NULL};
    else if (!is_sound)
        note_failure(document, text, result);
    pl_parca_end(fields, is_sound ? text.size : result.offset);
}
