#include "support/flamegraph.h"

#include <stdlib.h>

/* ---- Making ---- */

static size_t add_run(graph *g, dice *d, size_t parent, size_t location, bool has_difference)
{
    for (size_t line = g->line_counts[location]; line-- > 0;) {
        bool stops = line == 0 || one_in(d, 8);
        g->nodes[g->count] = (graph_node){
            parent,
            location,
            line,
            {stops || one_in(d, 4) ? (int64_t)roll_between(d, 1, 1000) : 0,
             has_difference ? (int64_t)roll_between(d, 0, 100) - 50 : 0},
        };
        parent = g->count++;
        if (stops)
            break;
    }
    return parent;
}

graph roll_graph(dice *d)
{
    size_t runs = GRAPH_LOCATIONS + roll_below(d, 20);
    graph g = {.nodes = NEW(graph_node, 1 + runs * GRAPH_LINES), .count = 1};
    for (size_t i = 0; i < GRAPH_LOCATIONS; i++)
        g.line_counts[i] = one_in(d, 3) ? 1 + roll_below(d, GRAPH_LINES) : 1;
    bool has_difference = one_in(d, 3);
    g.nodes[0].own[0] = one_in(d, 2) ? 7 : 0;
    g.nodes[0].own[1] = has_difference ? -3 : 0;

    size_t last = 0;
    for (size_t i = 0; i < runs; i++) {
        while (last != 0 && (g.nodes[last].line > 0 || one_in(d, 3)))
            last = g.nodes[last].parent;
        last = add_run(&g, d, last, i < GRAPH_LOCATIONS ? i : roll_below(d, GRAPH_LOCATIONS),
                       has_difference);
    }
    return g;
}

graph_form roll_form(dice *d)
{
    graph_form form = {0};
    bool *choices[] = {&form.is_json,           &form.is_snake_case,     &form.has_defaults,
                       &form.has_plain_numbers, &form.has_tables_first,  &form.is_inline,
                       &form.is_bare,           &form.has_unknown_fields};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        *choices[i] = one_in(d, 2);
    return form;
}

graph chain_of(size_t depth)
{
    graph g = {.nodes = NEW(graph_node, depth + 1), .count = depth + 1};
    for (size_t i = 0; i < GRAPH_LOCATIONS; i++)
        g.line_counts[i] = 1;
    for (size_t i = 1; i <= depth; i++)
        g.nodes[i] = (graph_node){i - 1, (i - 1) % GRAPH_LOCATIONS, 0, {i == depth, 0}};
    return g;
}

/* ---- Writing. Lengths are padded to five bytes, so that they can be filled in later. ---- */

enum {
    LENGTH_SIZE = 5,
};

typedef struct pen {
    builder out;
    graph g;
    graph_form form;
} pen;

static void separate(pen *p)
{
    if (p->form.is_json && !strchr("{[:", p->out.data[p->out.size - 1]))
        put_byte(&p->out, ',');
}

/* `name` is NULL for an item of a list. */
static void put_key(pen *p, const char *name, unsigned number, unsigned wire_type)
{
    separate(p);
    if (!p->form.is_json)
        put_varint(&p->out, number << 3 | wire_type, 1);
    if (!p->form.is_json || !name)
        return;
    put_byte(&p->out, '"');
    for (; *name; name++)
        put_byte(&p->out, (uint8_t)(*name == '_' && !p->form.is_snake_case ? *++name - 32 : *name));
    put_text(&p->out, "\":");
}

static void put_number(pen *p, const char *name, unsigned number, int64_t value)
{
    if (value == 0 && !p->form.has_defaults)
        return;
    put_key(p, name, number, 0);
    const char *quote = p->form.has_plain_numbers ? "" : "\"";
    if (p->form.is_json)
        put_text(&p->out, text_of("%s%" PRId64 "%s", quote, value, quote));
    else
        put_varint(&p->out, (uint64_t)value, 1);
}

static void put_string(pen *p, const char *name, unsigned number, const char *text)
{
    put_key(p, name, number, 2);
    if (!p->form.is_json)
        put_varint(&p->out, strlen(text), 1);
    put_text(&p->out, p->form.is_json ? text_of("\"%s\"", text) : text);
}

static void put_json(pen *p, const char *name, const char *text)
{
    if (p->form.is_json && name)
        put_key(p, name, 0, 0);
    if (p->form.is_json)
        put_text(&p->out, text);
}

static size_t open_message(pen *p, const char *name, unsigned number)
{
    put_key(p, name, number, 2);
    if (p->form.is_json)
        put_byte(&p->out, '{');
    else
        put_varint(&p->out, 0, LENGTH_SIZE);
    return p->out.size;
}

static void close_message(pen *p, size_t start)
{
    if (p->form.has_unknown_fields)
        put_string(p, "later", 99, UNKNOWN_TEXT);
    put_json(p, NULL, "}");
    size_t size = p->out.size - start;
    for (size_t i = 0; !p->form.is_json && i < LENGTH_SIZE; i++)
        p->out.data[start - LENGTH_SIZE + i] |= (uint8_t)(size >> 7 * i & 0x7f);
}

static const char *name_of(size_t location, size_t line)
{
    return text_of("f%zu.%zu", location, line);
}

static void put_inline_meta(pen *p, const graph_node *node)
{
    size_t start = open_message(p, "location", 1);
    put_json(p, "id", "{\"0\":200,\"1\":[74]}");
    put_number(p, "address", 2, 0x1000 + (int64_t)node->location);
    close_message(p, start);
    start = open_message(p, "function", 3);
    put_string(p, "name", 3, name_of(node->location, node->line));
    close_message(p, start);
}

static void put_meta(pen *p, size_t index)
{
    const graph_node *node = &p->g.nodes[index];
    size_t start = open_message(p, "meta", 1);
    if (index == p->form.dangling_node) {
        put_number(p, "location_index", 5, 500);
    } else if (p->form.is_inline) {
        put_inline_meta(p, node);
    } else {
        if (p->form.has_defaults)
            put_json(p, "location", "null");
        put_number(p, "location_index", 5, (int64_t)node->location + !p->form.counts_from_zero);
        put_number(p, "line_index", 6, (int64_t)node->line + p->form.counts_lines_from_one);
    }
    close_message(p, start);
}

/* Returns the total. */
static int64_t put_nodes(pen *p)
{
    const graph_node *nodes = p->g.nodes;
    int64_t *sums = NEW(int64_t, 2 * p->g.count);
    for (size_t cell = 2 * p->g.count; cell-- > 0;) {
        sums[cell] += nodes[cell / 2].own[cell % 2];
        if (cell > 1)
            sums[2 * nodes[cell / 2].parent + cell % 2] += sums[cell];
    }

    size_t *starts = NEW(size_t, p->g.count);
    for (size_t i = 0; i < p->g.count; i++) {
        unsigned first = i == 0 ? 1 : 2;
        starts[i] = i == 0 ? open_message(p, "root", 1)
                           : open_message(p, NULL, nodes[i].parent == 0 ? 3 : 4);
        if (i > 0)
            put_meta(p, i);
        put_number(p, "cumulative", first, sums[2 * i]);
        put_number(p, "diff", first + 1, sums[2 * i + 1]);
        put_json(p, "children", "[");
        size_t next_parent = i + 1 < p->g.count ? nodes[i + 1].parent : 0;
        for (size_t open = i; open != next_parent; open = nodes[open].parent) {
            put_json(p, NULL, "]");
            close_message(p, starts[open]);
        }
    }
    put_json(p, NULL, "]");
    close_message(p, starts[0]);
    return sums[0];
}

static void put_locations(pen *p)
{
    put_json(p, "locations", "[");
    int64_t function = !p->form.counts_from_zero;
    for (size_t location = 0; location < GRAPH_LOCATIONS; location++) {
        size_t start = open_message(p, NULL, 6);
        put_number(p, "address", 2, 0x1000 + (int64_t)location);
        put_json(p, "lines", "[");
        for (size_t line = 0; line < p->g.line_counts[location]; line++) {
            size_t inner = open_message(p, NULL, 6);
            put_number(p, "function_index", 3, function++);
            close_message(p, inner);
        }
        put_json(p, NULL, "]");
        close_message(p, start);
    }
    put_json(p, NULL, "]");
}

static void put_tables(pen *p)
{
    put_json(p, "string_table", "[");
    if (!p->form.lacks_empty_string)
        put_string(p, NULL, 5, "");
    int64_t count = 0;
    for (size_t location = 0; location < GRAPH_LOCATIONS; location++)
        for (size_t line = 0; line < p->g.line_counts[location]; line++, count++)
            put_string(p, NULL, 5, name_of(location, line));
    put_json(p, NULL, "]");
    put_locations(p);
    put_json(p, "function", "[");
    for (int64_t name = 1; name <= count; name++) {
        size_t start = open_message(p, NULL, 8);
        put_number(p, "name_string_index", 6, name);
        close_message(p, start);
    }
    put_json(p, NULL, "]");
}

bytes write_graph(graph g, graph_form form)
{
    pen p = {.g = g, .form = form};
    put_json(&p, NULL, "{");
    size_t start = form.is_bare ? 0 : open_message(&p, "flamegraph", 5);
    if (!form.is_inline && form.has_tables_first)
        put_tables(&p);
    int64_t total = put_nodes(&p) + form.total_error;
    put_number(&p, "total", 2, total);
    put_string(&p, "unit", 3, "bytes");
    if (!form.is_inline && !form.has_tables_first)
        put_tables(&p);
    if (!form.is_bare) {
        close_message(&p, start);
        put_number(&p, "total", 9, total);
    }
    put_json(&p, NULL, "}\n");
    return built(&p.out);
}

/* ---- What it means ---- */

typedef struct folded_line {
    const char *stack;
    int64_t value;
} folded_line;

static int compare_lines(const void *a, const void *b)
{
    return strcmp(((const folded_line *)a)->stack, ((const folded_line *)b)->stack);
}

const char *folded_graph(graph g, graph_form form, size_t type)
{
    folded_line *lines = NEW(folded_line, g.count);
    lines[0] = (folded_line){"[no stack]", g.nodes[0].own[type]};
    for (size_t i = 1; i < g.count; i++) {
        const graph_node *node = &g.nodes[i];
        const char *name =
            i == form.dangling_node ? "[unknown]" : name_of(node->location, node->line);
        lines[i] =
            (folded_line){node->parent ? text_of("%s;%s", lines[node->parent].stack, name) : name,
                          node->own[type]};
    }
    qsort(lines, g.count, sizeof *lines, compare_lines);

    builder text = {0};
    for (size_t i = 0; i < g.count; i++) {
        if (i + 1 < g.count && compare_lines(&lines[i], &lines[i + 1]) == 0)
            lines[i + 1].value += lines[i].value;
        else if (lines[i].value != 0)
            put_text(&text, text_of("%s %" PRId64 "\n", lines[i].stack, lines[i].value));
    }
    return built_text(&text);
}
