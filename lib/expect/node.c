#include "lib/expect/node.h"

#include "base/utf8.h"
#include "proflint.h"
#include "proto/json/text.h"

typedef struct building {
    const pl_node_file *file;
    pl_node *open;
    pl_str key;
    size_t key_offset;
} building;

static pl_str lasting(pl_str text, pl_arena *arena)
{
    uint8_t *copy = pl_alloc_copy(arena, text.data, text.size, text.size + 1, 1);
    copy[text.size] = '\0';
    return (pl_str){copy, text.size};
}

static bool take_token(void *context, const pl_json_token *token)
{
    building *b = context;
    pl_arena *arena = b->file->arena;
    pl_node *parent = b->open;
    if (token->kind == PL_JSON_END) {
        b->open = parent->parent ? parent->parent : parent;
        return true;
    }
    if (token->kind == PL_JSON_KEY) {
        b->key = lasting(token->content, arena);
        b->key_offset = token->start;
        return true;
    }

    pl_node *node = PL_NEW(arena, pl_node, 1);
    bool is_member = parent && parent->kind == PL_JSON_OBJECT;
    *node = (pl_node){
        .file = b->file,
        .kind = token->kind,
        .offset = is_member ? b->key_offset : token->start,
        .key = is_member ? b->key : (pl_str){0},
        .text = lasting(token->content, arena),
        .parent = parent,
    };
    if (parent) {
        node->position = parent->count++;
        *(parent->last ? &parent->last->next : &parent->first) = node;
        parent->last = node;
    }
    if (token->kind == PL_JSON_OBJECT || token->kind == PL_JSON_ARRAY)
        b->open = node;
    return true;
}

_Noreturn static void refuse_at(const pl_node_file *file, size_t offset, const char *cause)
{
    *file->error =
        pl_format(file->arena, "%s: %s", pl_json_position(file->text, offset, file->arena), cause);
    pl_pool_fail(file->arena->pool, PL_READ_FAILED);
}

static const char *explain_syntax(const pl_node_file *file, pl_json_result result)
{
    pl_str rest = pl_json_rest_of_line(file->text, result.offset);
    if (result.status == PL_JSON_TOO_DEEP)
        return "the JSON nests too deeply";
    if (result.status != PL_JSON_MALFORMED)
        return pl_json_start(file->text) == file->text.size ? "the file is empty"
                                                            : "the JSON ends too soon";
    if (pl_str_starts_with(rest, "/") || pl_str_starts_with(rest, "#"))
        return "JSON has no comments; a key \"comment\" can hold one";
    bool is_escaped = pl_str_starts_with(rest, "\"") && pl_str_contains(rest, "\\");
    return pl_format(file->arena, "this is not valid JSON: expected %s, but found %s%s",
                     result.expected, pl_excerpt(file->arena, rest),
                     is_escaped ? "; in JSON, a pattern's backslash must be doubled" : "");
}

const pl_node *pl_parse_nodes(const pl_node_file *file)
{
    size_t valid = pl_utf8_valid_prefix(file->text);
    if (valid < file->text.size)
        refuse_at(file, valid, "the text is not UTF-8; save it as that");
    building b = {.file = file};
    pl_json_result result =
        pl_json_parse(pl_json_new_parser(file->arena), file->text, take_token, &b);
    if (result.status != PL_JSON_SOUND)
        refuse_at(file, result.offset, explain_syntax(file, result));
    return b.open;
}

const char *pl_path_of(const pl_node *node)
{
    pl_arena *arena = node->file->arena;
    const char *path = "";
    for (; node->parent; node = node->parent)
        path = node->parent->kind == PL_JSON_ARRAY
                   ? pl_format(arena, "[%zu]%s", node->position, path)
                   : pl_format(arena, "%s%s%s", node->parent->parent ? "." : "",
                               pl_excerpt(arena, node->key), path);
    return path;
}

void pl_refuse_node(const pl_node *node, const char *format, ...)
{
    pl_arena *arena = node->file->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *cause = pl_vformat(arena, format, arguments);
    va_end(arguments);
    refuse_at(node->file, node->offset,
              pl_format(arena, "%s %s", node->parent ? pl_path_of(node) : "the file", cause));
}

/* What people write for a key, where no likeness of spelling leads to it. */
static const char *const synonyms[][2] = {
    {"share", "min_share"},    {"min", "min_share"},
    {"max", "max_share"},      {"percent", "min_share"},
    {"pattern", "match"},      {"patterns", "match"},
    {"regex", "match"},        {"function", "match"},
    {"frames", "match"},       {"stack", "match"},
    {"tolerance", "margin"},   {"error_margin", "margin"},
    {"total", "value"},        {"sample_type", "type"},
    {"sample_types", "types"}, {"min_symbolized", "symbolized"},
    {"when", "for"},           {"expectations", "profiles"},
};

_Noreturn static void refuse_key(const pl_node *member, const char *const *keys)
{
    pl_buffer list = {.arena = member->file->arena};
    size_t count = 0;
    for (; keys[count]; count++)
        pl_append_format(&list, "%s%s", count > 0 ? ", " : "", keys[count]);
    const char *nearest = proflint_nearest_word((const char *)member->key.data, keys, count);
    for (size_t i = 0; i < PL_COUNT_OF(synonyms); i++)
        if (pl_str_is(member->key, synonyms[i][0]) &&
            pl_str_is_one_of(pl_str_of(synonyms[i][1]), keys))
            nearest = synonyms[i][1];
    if (nearest)
        pl_refuse_node(member, "is an unknown key; did you mean \"%s\"?", nearest);
    pl_refuse_node(member, "is an unknown key; the keys here are %s", pl_buffer_text(&list));
}

void pl_require_keys(const pl_node *node, const char *const *keys, const char *example)
{
    if (node->kind != PL_JSON_OBJECT)
        pl_refuse_node(node, "must be an object such as %s", example);
    PL_EACH_CHILD (member, node) {
        if (pl_str_is(member->key, "comment"))
            continue;
        if (!pl_str_is_one_of(member->key, keys))
            refuse_key(member, keys);
        if (pl_node_member(node, (const char *)member->key.data) != member)
            pl_refuse_node(member, "is given twice");
    }
}

const pl_node *pl_node_member(const pl_node *node, const char *key)
{
    PL_EACH_CHILD (member, node)
        if (pl_str_is(member->key, key))
            return member;
    return NULL;
}
