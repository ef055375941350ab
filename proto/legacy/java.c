/* The rows of Java's heap and contention profiles, and the table of names that ends all its kinds.
 */
#include "proto/legacy/parser.h"

enum {
    HEAP_PERIOD = 512 << 10,
};

typedef struct entry {
    uint64_t address;
    pl_str text;
} entry;

typedef struct body {
    pl_java_scale *scale;
    PL_VECTOR(entry) table;
    bool has_pprof_stopped; /* it takes the first line that is no row for the start of the table */
    bool is_loss_noted;
} body;

/* ---- Names ---- */

static pl_str base_name(pl_str path)
{
    pl_str folder;
    if (path.size == 0)
        return pl_str_of(".");
    while (path.size > 1 && pl_str_ends_with(path, "/"))
        path.size--;
    if (path.size > 1)
        pl_split_last(path, '/', &folder, &path);
    return path;
}

/* Splits "NAME (INSIDE)" at the last such bracket before `end`. */
static bool split_brackets(pl_str text, size_t end, pl_str *name, pl_str *inside)
{
    for (size_t at = end; at-- > 1;) {
        if (text.data[at] == '(' && pl_is_white(text.data[at - 1])) {
            *name = pl_str_head(text, at - 1);
            *inside = pl_str_skip(pl_str_head(text, end), at + 1);
            return true;
        }
    }
    return false;
}

/* "NAME (FILE:LINE)", "NAME (PATH)" or a bare name. */
static void parse_name(pl_str text, pl_str *name, pl_str *file, int64_t *line)
{
    if (pl_str_ends_with(text, ")")) {
        pl_str head;
        pl_str number;
        if (pl_split_last(pl_str_head(text, text.size - 1), ':', &head, &number) &&
            pl_parse_decimal(number, line) && split_brackets(text, head.size, name, file) &&
            file->size > 0) {
            *line = PL_MAX(*line, 0);
            return;
        }
        *line = 0;
        if (split_brackets(text, text.size - 1, name, file)) {
            *file = base_name(*file);
            return;
        }
    }
    *name = pl_str_contains(text, "generated stub/JIT") ? pl_str_of("STUB") : text;
}

/* As in pprof, a function has the file of its first entry, and an address its last entry. */
static void name_addresses(pl_legacy_parser *p, const body *b)
{
    pl_map used = pl_map_new(p->arena, 0);
    for (size_t i = 0; i < p->addresses.count; i++)
        pl_map_add(&used, p->addresses.items[i], 1);
    pl_map files = pl_map_new(p->arena, 0); /* plus 1, by name */
    for (size_t i = 0; i < b->table.count; i++) {
        pl_legacy_symbol symbol = {.address = b->table.items[i].address};
        if (!pl_map_get(&used, symbol.address))
            continue;
        pl_str name;
        pl_str file = {0};
        parse_name(b->table.items[i].text, &name, &file, &symbol.line);
        symbol.name = pl_legacy_string(p, name);
        if (!pl_map_get(&files, symbol.name))
            pl_map_add(&files, symbol.name, pl_legacy_string(p, file) + 1);
        symbol.file = pl_map_get(&files, symbol.name) - 1;

        uint32_t next = (uint32_t)p->symbols.count + 1;
        uint32_t number = pl_map_add(&p->named, symbol.address, next);
        if (number == next)
            PL_PUSH(p->arena, p->symbols) = symbol;
        else
            p->symbols.items[number - 1] = symbol;
    }
}

static bool read_entry(pl_legacy_parser *p, body *b)
{
    pl_str rest = p->line;
    pl_str digits = pl_eat(&rest, "0x") ? pl_eat_while(&rest, pl_is_any_hex) : (pl_str){0};
    uint64_t address;
    if (digits.size == 0 || !pl_eat_white(&rest))
        return false;
    if (pl_parse_unsigned(digits, 16, &address))
        PL_PUSH(p->arena, b->table) = (entry){address, rest};
    else
        pl_note_line(p, PL_LEGACY_BAD_ROW, "an address has more than 64 bits");
    return true;
}

/* ---- Rows ---- */

static void read_values(pl_legacy_parser *p, const body *b, const pl_str numbers[2], pl_str before,
                        pl_str after)
{
    unsigned fault = b->has_pprof_stopped ? PL_LEGACY_MISREAD_ROW : PL_LEGACY_BAD_ROW;
    bool is_heap = p->legacy->kind == PL_LEGACY_JAVA_HEAP;
    int64_t raw[2];
    if (!pl_parse_literal(numbers[1], &raw[0]) || !pl_parse_literal(numbers[0], &raw[1])) {
        pl_note_line(p, fault, "a number is malformed, or does not fit 64 bits");
        return;
    }
    if (is_heap && raw[0] == 0) {
        pl_note_line(p, fault, "the row has no objects");
        return;
    }
    int64_t values[2] = {raw[0], raw[1]};
    const char *problem = b->scale(p, values);
    if (problem) {
        pl_note_line(p, PL_LEGACY_MISREAD_ROW, problem);
        return;
    }
    pl_add_sample(p, values, PL_COUNT_OF(values));
    if (is_heap)
        pl_add_object_size(p, raw[0], raw[1]);
    pl_read_stack(p, before, after);
}

/* Like pprof, it looks for the numbers anywhere in the line. Returns false if they are not there.
 */
static bool read_row(pl_legacy_parser *p, body *b)
{
    for (pl_str start = p->line; start.size > 0; pl_eat_to_next_number(&start)) {
        pl_str rest = start;
        pl_str numbers[2] = {pl_eat_while(&rest, pl_is_digit)};
        pl_eat_spaces(&rest);
        numbers[1] = pl_eat_while(&rest, pl_is_digit);
        if (numbers[0].size == 0 || numbers[1].size == 0 || !pl_eat_spaces(&rest) ||
            !pl_eat(&rest, "@") || (rest.size > 0 && rest.data[0] != ' '))
            continue;
        b->has_pprof_stopped |= rest.size == 0 || !p->has_newline;
        if (b->has_pprof_stopped && !b->is_loss_noted) {
            pl_note_line(p, PL_LEGACY_PPROF_IGNORES, "pprof has stopped reading rows by this one");
            b->is_loss_noted = true;
        }
        read_values(p, b, numbers, pl_str_between(p->line.data, start.data), rest);
        return true;
    }
    return false;
}

static void read_line(pl_legacy_parser *p, body *b)
{
    bool is_entry = read_entry(p, b);
    if (!is_entry && b->scale && read_row(p, b))
        return;
    b->has_pprof_stopped = true;
    if (is_entry || pl_str_starts_with(p->line, "#") || pl_stop_at_header(p))
        return;
    /* Other text may well be in the table, which pprof passes over too. */
    if (b->scale && b->table.count == 0 && !pl_str_starts_with(p->line, "---")) {
        pl_note_line(p, PL_LEGACY_MISREAD_ROW, "the row is not \"AMOUNT N @ ADDRESSES\"");
        b->is_loss_noted = true;
    }
}

void pl_read_java_body(pl_legacy_parser *p, pl_java_scale *scale)
{
    body b = {.scale = scale};
    for (; p->raw.data; pl_next_line(p))
        if (p->line.size > 0)
            read_line(p, &b);
    name_addresses(p, &b);
}

static const char *unsample(const pl_legacy_parser *p, int64_t values[2])
{
    (void)p;
    return pl_unsample(values, HEAP_PERIOD) ? NULL
                                            : "once unsampled, a number does not fit 64 bits";
}

void pl_read_java_heap(pl_legacy_parser *p)
{
    p->is_java = true;
    pl_legacy_settings settings = pl_read_settings(p);
    pl_add_type(p, pl_str_of("inuse_objects"), pl_str_of("count"));
    pl_add_type(p, pl_str_of("inuse_space"), settings.resolution);
    pl_read_java_body(p, unsample);
}
