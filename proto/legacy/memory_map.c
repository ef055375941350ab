/* The memory map that ends a profile: lines of /proc/PID/maps, or Google's shorter form. */
#include "proto/legacy/parser.h"

enum {
    MOST_VARIABLES = 64,
    LONGEST_VARIABLE = 256, /* its name */
    MOST_GROWTH = 16,       /* of the map by its variables, in all */
    LEAST_ROOM = 1 << 20,
};

typedef struct variable {
    pl_str name;
    pl_str value;
} variable;

typedef struct variables {
    variable items[MOST_VARIABLES];
    size_t count;
    size_t room; /* for their values in further lines */
} variables;

/* "I0102 15:04:05 file.cc:12] ", as glog writes. */
static pl_str without_log_prefix(pl_str line)
{
    pl_str prefix;
    pl_str rest;
    pl_str file;
    pl_str number;
    if (!pl_split_first(line, ']', &prefix, &rest) || pl_str_contains(prefix, "[") ||
        !pl_split_last(prefix, ':', &file, &number) || file.size == 0 ||
        pl_eat_while(&number, pl_is_digit).size == 0 || number.size > 0 || !pl_eat_white(&rest))
        return line;
    return rest;
}

static const variable *find_variable(const variables *known, pl_str text)
{
    for (const variable *v = known->items; v < known->items + known->count; v++)
        if (pl_str_equal(pl_str_head(text, v->name.size), v->name))
            return v->value.size <= known->room ? v : NULL;
    return NULL;
}

static pl_str expand(variables *known, pl_str line, pl_arena *arena)
{
    pl_buffer out = {.arena = arena};
    pl_str before;
    if (known->count == 0 || !pl_str_contains(line, "$"))
        return line;
    while (pl_split_first(line, '$', &before, &line)) {
        const variable *v = find_variable(known, line);
        pl_append(&out, before);
        pl_append(&out, v ? v->value : pl_str_of("$"));
        if (v) {
            line = pl_str_skip(line, v->name.size);
            known->room -= v->value.size;
        }
    }
    pl_append(&out, line);
    return pl_buffer_bytes(&out);
}

static void define(variables *known, pl_str line)
{
    pl_str name;
    pl_str value;
    if (known->count < MOST_VARIABLES && pl_split_first(line, '=', &name, &value) &&
        name.size <= LONGEST_VARIABLE)
        known->items[known->count++] = (variable){pl_trim_white(name), pl_trim_white(value)};
}

/* White space, and then some of a class. */
static pl_str eat_field(pl_str *text, bool (*belongs)(int))
{
    pl_str rest = *text;
    pl_str field = pl_eat_white(&rest) ? pl_eat_while(&rest, belongs) : (pl_str){0};
    if (field.size > 0)
        *text = rest;
    return field;
}

static bool eat_bound(pl_str *text, uint64_t *bound)
{
    pl_eat_white(text);
    pl_eat(text, "0x");
    return pl_parse_unsigned(pl_eat_while(text, pl_is_any_hex), 16, bound);
}

static bool is_permission(int byte)
{
    return byte != 0 && strchr("-rwxp", byte);
}

static bool eat_device_and_inode(pl_str *text)
{
    pl_str rest = *text;
    if (eat_field(&rest, pl_is_any_hex).size == 0 || !pl_eat(&rest, ":") ||
        pl_eat_while(&rest, pl_is_any_hex).size == 0 || eat_field(&rest, pl_is_digit).size == 0)
        return false;
    *text = rest;
    return true;
}

/* What follows the permissions. Returns the digits of the offset. */
static pl_str parse_file(pl_str text, pl_legacy_mapping *mapping)
{
    pl_str rest = text;
    pl_str offset = {0};
    if (!eat_device_and_inode(&rest))
        offset = eat_field(&rest, pl_is_any_hex);
    if (offset.size > 0 ? eat_device_and_inode(&rest) : rest.size < text.size) {
        mapping->file = eat_field(&rest, pl_is_visible);
        return offset;
    }

    mapping->file = eat_field(&text, pl_is_visible);
    rest = text;
    offset = pl_eat_white(&rest) && pl_eat(&rest, "(@") ? pl_eat_while(&rest, pl_is_any_hex)
                                                        : (pl_str){0};
    if (offset.size == 0 || !pl_eat(&rest, ")")) {
        offset.size = 0;
        rest = text;
    }
    mapping->build_id = eat_field(&rest, pl_is_any_hex);
    return offset;
}

/* Returns whether the line is an entry, executable or not. */
static bool read_entry(pl_legacy_parser *p, pl_str line)
{
    pl_legacy_mapping mapping = {.origin = p->origin};
    if (!eat_bound(&line, &mapping.start))
        return false;
    pl_eat(&line, "-");
    if (!eat_bound(&line, &mapping.limit))
        return false;
    pl_eat(&line, ":");
    pl_str permissions = eat_field(&line, is_permission);
    if (permissions.size > 0 && !pl_str_contains(permissions, "x"))
        return true;
    pl_str offset = parse_file(line, &mapping);
    if (offset.size > 0 && !pl_parse_unsigned(offset, 16, &mapping.offset))
        return false;
    PL_PUSH(p->arena, p->mappings) = mapping;
    return true;
}

void pl_read_memory_map(pl_legacy_parser *p)
{
    variables known = {.room = LEAST_ROOM + MOST_GROWTH * p->rest.size};
    while (pl_next_line(p)) {
        if (p->legacy->kind == PL_LEGACY_CPU) {
            pl_str onward = pl_str_skip(p->document->payload, p->origin.offset);
            if (pl_legacy_words_of(onward).size > 0) {
                pl_note_here(p, PL_LEGACY_SECOND_HEADER, "another profile starts here");
                return;
            }
        }
        pl_str line = expand(&known, without_log_prefix(p->raw), p->data->arena);
        if (!read_entry(p, line) && !pl_stop_at_header(p))
            define(&known, line);
    }
}

void pl_seek_memory_map(pl_legacy_parser *p)
{
    while (p->raw.data && !pl_is_at_memory_map(p) && !pl_stop_at_header(p))
        pl_next_line(p);
    pl_read_memory_map(p);
}
