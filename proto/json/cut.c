/* Closing a text that is cut short. A row of a table is whole or gone, so the text may end only
 * among the objects and arrays that hold tables. */
#include "proto/json/json.h"

enum {
    DEEPEST_TABLE = 12,
};

typedef struct scan {
    char closers[DEEPEST_TABLE];
    size_t depth;
    size_t table_depth; /* how many of those that are open hold tables, or are one */
    pl_str key;         /* the last string */
    bool is_list_of_holders[DEEPEST_TABLE];
} scan;

static void open_bracket(scan *s, uint8_t bracket)
{
    static const char *const holders[] = {
        "resourceProfiles", "resource_profiles", "scopeProfiles", "scope_profiles",
        "profiles",         "profile",           "dictionary",    NULL};
    size_t depth = s->depth++;
    if (s->table_depth < depth || depth == DEEPEST_TABLE)
        return;
    bool is_in_list = depth > 0 && s->closers[depth - 1] == ']';
    bool is_named_holder = !is_in_list && pl_str_is_one_of(s->key, holders);
    bool holds = is_in_list ? s->is_list_of_holders[depth - 1]
                            : depth == 0 || bracket == '[' || is_named_holder;
    if (!holds)
        return;
    s->closers[depth] = bracket == '[' ? ']' : '}';
    s->is_list_of_holders[depth] = is_named_holder;
    s->table_depth = s->depth;
}

/* Returns the offset of the closing quote, or text.size. */
static size_t take_string(scan *s, pl_str text, size_t opening)
{
    size_t at = opening + 1;
    while (at < text.size && text.data[at] != '"')
        at += text.data[at] == '\\' ? 2 : 1;
    at = PL_MIN(at, text.size);
    s->key = pl_str_skip(pl_str_head(text, at), opening + 1);
    return at;
}

pl_str pl_close_cut_json(pl_str text, pl_arena *arena)
{
    scan s = {0};
    scan at_end = {0};
    size_t end = 0;
    for (size_t at = 0; at < text.size; at++) {
        uint8_t character = text.data[at];
        bool closes = (character == '}' || character == ']') && s.depth > 0;
        if (character == '"')
            at = take_string(&s, text, at);
        else if (character == '{' || character == '[')
            open_bracket(&s, character);
        s.depth -= closes;
        s.table_depth = PL_MIN(s.table_depth, s.depth);
        if ((closes || character == ',') && s.depth == s.table_depth) {
            end = at + closes;
            at_end = s;
        }
    }
    if (end == 0)
        return (pl_str){0};

    pl_buffer closed = {.arena = arena};
    pl_append(&closed, pl_str_head(text, end));
    while (at_end.depth > 0)
        pl_append_format(&closed, "%c", at_end.closers[--at_end.depth]);
    return pl_buffer_bytes(&closed);
}
