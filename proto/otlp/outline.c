#include "proto/otlp/outline.h"

#include "base/wire_out.h"
#include "proto/json/parse.h"
#include "proto/json/text.h"

/* The list that holds the sections of each level. */
static const struct {
    unsigned number;
    const char *key;
    const char *snake_case_key;
} lists[PL_LEVEL_COUNT] = {
    [PL_RESOURCE_LEVEL] = {1, "resourceProfiles", "resource_profiles"},
    [PL_SCOPE_LEVEL] = {2, "scopeProfiles", "scope_profiles"},
    [PL_PROFILE_LEVEL] = {2, "profiles", "profiles"},
};

/* ---- Finding the sections ---- */

typedef struct finder {
    pl_outline outline;
    pl_arena *arena;
    size_t open[PL_LEVEL_COUNT];

    /* In JSON, of the objects and arrays that are open: how many, and how many of the outermost
     * are the root, lists of sections, and sections. */
    size_t depth;
    size_t followed;
    bool is_at_list;
} finder;

static void open_section(finder *f, pl_level level, size_t start, size_t content)
{
    f->open[level] = f->outline.sections.count;
    PL_PUSH(f->arena, f->outline.sections) =
        (pl_section){level, start, content, .first_profile = f->outline.profile_count};
    f->outline.profile_count += level == PL_PROFILE_LEVEL;
}

static void close_section(finder *f, pl_level level, size_t end)
{
    pl_section *section = &f->outline.sections.items[f->open[level]];
    section->end = end;
    section->profile_count = f->outline.profile_count - section->first_profile;
}

/* It recurses once for each level. */
static void find_in_message(finder *f, pl_str rest, pl_level level)
{
    const uint8_t *base = f->outline.bytes.data;
    const uint8_t *start = rest.data;
    for (pl_wire_field field; pl_take_field(&rest, &field); start = rest.data) {
        if (field.number != lists[level].number || field.type != PL_WIRE_BYTES)
            continue;
        open_section(f, level, (size_t)(start - base), (size_t)(field.content - base));
        if (level != PL_PROFILE_LEVEL)
            find_in_message(f, pl_field_bytes(&field), level + 1);
        close_section(f, level, (size_t)(rest.data - base));
    }
}

/* The root is at depth 1, and each level's list and section at the next two. */
static bool find_in_token(void *context, const pl_json_token *token)
{
    finder *f = context;
    bool is_followed = f->followed == f->depth;
    bool is_in_object = f->depth % 2 == 1;
    if (token->kind == PL_JSON_KEY) {
        size_t level = f->depth / 2;
        f->is_at_list =
            level < PL_LEVEL_COUNT && (pl_str_is(token->content, lists[level].key) ||
                                       pl_str_is(token->content, lists[level].snake_case_key));
    } else if (token->kind == PL_JSON_END) {
        if (is_followed && is_in_object && f->depth > 1)
            close_section(f, (pl_level)(f->depth / 2 - 1), token->end);
        f->followed -= is_followed;
        f->depth--;
    } else if (token->kind == PL_JSON_ARRAY) {
        f->followed += is_followed && is_in_object && f->is_at_list;
        f->depth++;
    } else if (token->kind == PL_JSON_OBJECT) {
        if (is_followed && !is_in_object && f->depth > 0)
            open_section(f, (pl_level)(f->depth / 2 - 1), token->start, token->start);
        f->followed += is_followed && !is_in_object;
        f->depth++;
    }
    return true;
}

pl_outline pl_outline_of(pl_str bytes, bool is_json, pl_arena *arena)
{
    finder f = {.outline = {bytes, is_json}, .arena = arena};
    if (!is_json)
        find_in_message(&f, bytes, PL_RESOURCE_LEVEL);
    else if (pl_json_parse(pl_json_new_parser(arena), bytes, find_in_token, &f).status !=
             PL_JSON_SOUND)
        return (pl_outline){.bytes = bytes, .is_json = true};
    return f.outline;
}

/* ---- Copying some ---- */

typedef struct sieve {
    const pl_outline *outline;
    const bool *is_chosen;
    pl_buffer out;
    size_t next;   /* section */
    size_t copied; /* the offset up to which the payload is dealt with */
} sieve;

static void copy_up_to(sieve *s, size_t end)
{
    pl_append(&s->out, pl_str_skip(pl_str_head(s->outline->bytes, end), s->copied));
    s->copied = end;
}

/* An element goes with the comma before it or, if it is the first that is left, the one after. */
static void drop_comma(sieve *s)
{
    while (s->out.data[s->out.size - 1] != ',' && s->out.data[s->out.size - 1] != '[')
        s->out.size--;
    pl_str text = s->outline->bytes;
    size_t after = pl_json_skip_space(text, s->copied);
    if (s->out.data[s->out.size - 1] == ',')
        s->out.size--;
    else if (text.data[after] == ',')
        s->copied = after + 1;
}

/* Copies up to `end`, through the sections before that. It recurses once for each level. */
static void copy_chosen(sieve *s, size_t end)
{
    const pl_outline *outline = s->outline;
    const pl_section *sections = outline->sections.items;
    while (s->next < outline->sections.count && sections[s->next].start < end) {
        const pl_section *section = &sections[s->next++];
        copy_up_to(s, section->start);
        if (!memchr(s->is_chosen + section->first_profile, true, section->profile_count)) {
            while (s->next < outline->sections.count && sections[s->next].start < section->end)
                s->next++;
            s->copied = section->end;
            if (outline->is_json)
                drop_comma(s);
        } else if (!outline->is_json && section->level != PL_PROFILE_LEVEL) {
            size_t content = pl_open_length(&s->out, lists[section->level].number);
            s->copied = section->content;
            copy_chosen(s, section->end);
            pl_close_length(&s->out, content);
        }
    }
    copy_up_to(s, end);
}

pl_str pl_sieve(const pl_outline *outline, const bool *is_chosen, pl_arena *arena)
{
    sieve s = {outline, is_chosen, .out = {.arena = arena}};
    pl_buffer_reserve(&s.out, outline->bytes.size);
    copy_chosen(&s, outline->bytes.size);
    return pl_buffer_bytes(&s.out);
}

pl_str pl_isolate(const pl_outline *outline, const pl_section *section, pl_arena *arena)
{
    pl_buffer out = {.arena = arena};
    size_t contents[PL_LEVEL_COUNT] = {0};
    for (pl_level level = 0; level <= section->level; level++) {
        if (outline->is_json)
            pl_append_format(&out, "{\"%s\":[", lists[level].key);
        else
            contents[level] = pl_open_length(&out, lists[level].number);
    }
    pl_append(&out, pl_str_skip(pl_str_head(outline->bytes, section->end), section->content));
    for (size_t level = section->level + 1; level-- > 0;) {
        if (outline->is_json)
            pl_append_text(&out, "]}");
        else
            pl_close_length(&out, contents[level]);
    }
    return pl_buffer_bytes(&out);
}
