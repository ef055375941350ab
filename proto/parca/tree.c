/* From the fields of a flame graph to the model. */
#include "base/numbering.h"
#include "proto/parca/response.h"
#include "proto/pprof/pprof.h"

typedef struct builder {
    pl_parca_response *response;
    const pl_parca_fields *fields;
    pl_flamegraph *graph;
    pl_dataset *data;
    pl_arena *scratch;
    /* Inline entries come again in every node that has them, and get one row. */
    pl_numbering inline_entries[PL_TABLE_COUNT];
} builder;

/* What a message gives its row, by field number. */
typedef struct cells {
    uint64_t of[PL_PARCA_NUMBERS];
} cells;

static uint32_t add_row(builder *b, pl_table table, uint32_t source)
{
    uint32_t row = pl_extend_table(b->data, table, 1).start;
    PL_PUSH(b->data->arena, b->response->sources[table]) = source;
    if (pl_tables[table].id)
        pl_ids(b->data, table)[row] = row;
    return row;
}

/* The row for the inline entry that `key` stands for: an earlier one, or else the next. */
static uint32_t look_up(builder *b, pl_table table, pl_str key)
{
    b->inline_entries[table].arena = b->scratch;
    return b->graph->listed[table] + pl_number(&b->inline_entries[table], key) - 1;
}

static void add_string(builder *b, pl_str text, uint32_t source)
{
    uint32_t row = add_row(b, PL_STRINGS, source);
    b->data->strings.text[row] = text;
}

static pl_ref inline_string(builder *b, pl_str text, uint32_t source)
{
    pl_ref row = text.size > 0 ? look_up(b, PL_STRINGS, text) : PL_UNSET;
    if (row == b->data->strings.count)
        add_string(b, text, source);
    return row;
}

static pl_ref follow_index(const builder *b, pl_table table, uint64_t index)
{
    return index < b->graph->listed[table]
               ? (pl_ref)index
               : pl_pack(b->data->arena, &b->data->wide, index) | PL_BROKEN;
}

/* ---- Entries ---- */

/* An inline message has no tables for its indices to lead to. A listed one may have a text in
 * place of an index. */
static cells read_cells(builder *b, uint32_t message, pl_parca_kind kind, bool is_inline)
{
    uint32_t found[PL_PARCA_NUMBERS] = {0};
    PL_EACH_PARCA_FIELD (at, b->fields, message)
        if (!b->fields->items[at].is_verbatim)
            found[b->fields->items[at].number] = at;

    cells c = {0};
    for (unsigned number = 1; number < PL_PARCA_NUMBERS; number++) {
        const pl_parca_member *member = pl_parca_member_of(kind, number);
        if (!member->column)
            continue;
        c.of[number] = b->fields->items[found[number]].value;
        if (pl_parca_is_index(member))
            c.of[number] =
                is_inline ? 0 : follow_index(b, pl_columns[member->column].target, c.of[number]);
        uint32_t text = found[member->text_field];
        if (text && c.of[number] == PL_UNSET)
            c.of[number] = inline_string(b, pl_parca_bytes_at(b->fields, text), text);
    }
    return c;
}

static uint32_t add_entry(builder *b, pl_table table, pl_parca_kind kind, uint32_t source,
                          const cells *c)
{
    uint32_t row = add_row(b, table, source);
    for (unsigned number = 1; number < PL_PARCA_NUMBERS; number++) {
        pl_column column = pl_parca_member_of(kind, number)->column;
        if (!column)
            continue;
        if (pl_columns[column].type == PL_CELL_REF)
            pl_refs(b->data, column)[row] = (pl_ref)c->of[number];
        else if (pl_columns[column].type == PL_CELL_FLAG)
            ((bool *)pl_cells(b->data, column))[row] = c->of[number];
        else
            ((uint64_t *)pl_cells(b->data, column))[row] = c->of[number];
    }
    return row;
}

/* A repair copies unknown fields from the response. The model has just enough of them to keep the
 * entry apart from every other. */
static void mark_if_unknown(builder *b, pl_table table, uint32_t row, uint32_t message)
{
    for (uint32_t at = message + 1; at < b->fields->items[message].end; at++)
        if (b->fields->items[at].number == 0)
            pl_set_unknown_fields(
                b->data, table, row,
                (pl_str){pl_alloc_copy(b->data->arena, &row, 1, 1, sizeof row), sizeof row});
}

static void add_lines(builder *b, uint32_t location, uint32_t message)
{
    pl_span lines = {b->data->lines.count, 0};
    PL_EACH_PARCA_FIELD (at, b->fields, message) {
        if (!pl_parca_is(b->fields, at, PL_LOCATION_FIELD_LINES))
            continue;
        cells c = read_cells(b, at, PL_PARCA_LINE, false);
        add_entry(b, PL_LINES, PL_PARCA_LINE, at, &c);
        lines.count++;
    }
    b->data->locations.lines[location] = lines;
}

static void read_table(builder *b, pl_parca_table listing)
{
    const pl_parca_fields *fields = b->fields;
    pl_table table = listing.table;
    if (table != PL_STRINGS)
        add_row(b, table, PL_PARCA_ABSENT);
    PL_EACH_PARCA_FIELD (at, fields, b->response->graph) {
        if (!pl_parca_is(fields, at, listing.number))
            continue;
        if (table == PL_STRINGS) {
            add_string(b, pl_parca_bytes_at(fields, at), at);
            continue;
        }
        cells c = read_cells(b, at, fields->items[at].kind, false);
        uint32_t row = add_entry(b, table, fields->items[at].kind, at, &c);
        mark_if_unknown(b, table, row, at);
        if (table == PL_LOCATIONS)
            add_lines(b, row, at);
    }
    if (pl_row_count(b->data, table) == 0)
        add_string(b, (pl_str){0}, PL_PARCA_ABSENT);
    b->graph->listed[table] = pl_row_count(b->data, table);
    b->data->state[table].ids_are_rows = table != PL_STRINGS;
}

/* ---- The inline form ---- */

bool pl_parca_is_inline(const pl_parca_fields *fields, uint32_t meta)
{
    bool has_message = false;
    PL_EACH_PARCA_FIELD (at, fields, meta)
        has_message |= fields->items[at].kind != PL_PARCA_SCALAR;
    return has_message && pl_parca_number(fields, meta, PL_META_FIELD_LOCATION_INDEX) == 0;
}

/* Parca leaves an empty mapping where it has merged the nodes of several. */
static pl_ref inline_entry(builder *b, pl_table table, uint32_t message)
{
    pl_parca_kind kind = b->fields->items[message].kind;
    cells c = read_cells(b, message, kind, true);
    pl_str key = pl_key_of(&c, sizeof c);
    if (message == PL_PARCA_ABSENT || (table == PL_MAPPINGS && pl_str_is_zeros(key)))
        return PL_UNSET;
    pl_ref row = look_up(b, table, key);
    if (row == pl_row_count(b->data, table))
        add_entry(b, table, kind, message, &c);
    return row;
}

/* It has the node's one line, or none if there is no function. */
static pl_ref inline_location(builder *b, uint32_t meta)
{
    const pl_parca_fields *fields = b->fields;
    uint32_t location = pl_parca_find(fields, meta, PL_META_FIELD_LOCATION);
    uint32_t line = pl_parca_find(fields, meta, PL_META_FIELD_LINE);
    struct {
        cells location, line;
        uint64_t mapping, function;
    } key = {read_cells(b, location, PL_PARCA_LOCATION, true),
             read_cells(b, line, PL_PARCA_LINE, true), 0, 0};
    key.mapping = inline_entry(b, PL_MAPPINGS, pl_parca_find(fields, meta, PL_META_FIELD_MAPPING));
    key.function =
        inline_entry(b, PL_FUNCTIONS, pl_parca_find(fields, meta, PL_META_FIELD_FUNCTION));
    if (key.function == PL_UNSET)
        key.line = (cells){0};

    pl_dataset *data = b->data;
    pl_ref row = look_up(b, PL_LOCATIONS, pl_key_of(&key, sizeof key));
    if (row < data->locations.count)
        return row;
    add_entry(b, PL_LOCATIONS, PL_PARCA_LOCATION, location ? location : meta, &key.location);
    data->locations.mapping[row] = (pl_ref)key.mapping;
    data->locations.lines[row] = (pl_span){data->lines.count, key.function != PL_UNSET};
    if (key.function != PL_UNSET) {
        uint32_t first = add_entry(b, PL_LINES, PL_PARCA_LINE, line ? line : meta, &key.line);
        data->lines.function[first] = (pl_ref)key.function;
    }
    return row;
}

/* ---- Nodes ---- */

static void read_frame(builder *b, uint32_t node, uint32_t message)
{
    const pl_parca_fields *fields = b->fields;
    pl_dataset *data = b->data;
    uint32_t meta = pl_parca_find(fields, message, PL_NODE_FIELD_META);
    data->stacks.frames[node] = (pl_span){data->frames.count++, 1};
    if (pl_parca_is_inline(fields, meta)) {
        data->frames.location[node - 1] = inline_location(b, meta);
        b->response->is_inline = b->graph->listed[PL_LOCATIONS] == 1;
        return;
    }
    data->frames.location[node - 1] =
        follow_index(b, PL_LOCATIONS, pl_parca_number(fields, meta, PL_META_FIELD_LOCATION_INDEX));
    data->stacks.line[node] = pl_parca_number(fields, meta, PL_META_FIELD_LINE_INDEX);
}

/* A node's own values are its cumulative ones, until its children take theirs out. */
static uint32_t add_node(builder *b, uint32_t message, uint32_t parent, uint32_t type_count)
{
    pl_dataset *data = b->data;
    uint32_t node = add_row(b, PL_STACKS, message);
    data->stacks.parent[node] = parent;
    data->samples.stack[data->samples.count++] = node;
    data->samples.values[node] = (pl_span){data->values.count, type_count};

    uint64_t *values = (uint64_t *)data->values.value;
    pl_parca_kind kind = node == 0 ? PL_PARCA_ROOT : PL_PARCA_NODE;
    for (uint32_t type = 0; type < type_count; type++) {
        uint64_t value = pl_parca_number(b->fields, message, pl_parca_value_field(kind, type));
        values[data->values.count++] = value;
        if (node > 0)
            values[parent * type_count + type] -= value;
    }
    if (node > 0)
        read_frame(b, node, message);
    return node;
}

/* Returns the number of sample types. */
static uint32_t reserve_nodes(builder *b, uint32_t root)
{
    size_t nodes = 1;
    bool has_difference = false;
    for (uint32_t at = root + 1; at < b->fields->items[root].end; at++) {
        const pl_parca_field *field = &b->fields->items[at];
        nodes += field->kind == PL_PARCA_NODE;
        has_difference |= (field->owner == PL_PARCA_ROOT || field->owner == PL_PARCA_NODE) &&
                          pl_parca_is(b->fields, at, pl_parca_value_field(field->owner, 1)) &&
                          field->value != 0;
    }
    uint32_t type_count = has_difference ? 2 : 1;
    pl_reserve_rows(b->data, PL_STACKS, nodes);
    pl_reserve_rows(b->data, PL_FRAMES, nodes);
    pl_reserve_rows(b->data, PL_SAMPLES, nodes);
    pl_reserve_rows(b->data, PL_VALUES, nodes * type_count);
    return type_count;
}

static void read_nodes(builder *b, uint32_t root, uint32_t type_count)
{
    const pl_parca_field *fields = b->fields->items;
    uint32_t node = add_node(b, root, 0, type_count);
    for (uint32_t at = root + 1; at < fields[root].end; at++) {
        if (fields[at].kind != PL_PARCA_NODE)
            continue;
        while (pl_parca_source(b->response, PL_STACKS, node) != fields[at].parent)
            node = pl_parent_of(b->data, node);
        node = add_node(b, at, node, type_count);
    }
}

/* ---- The graph ---- */

/* A response does not say what was measured, so the name claims no more than the unit does. */
static const char *type_name_for(pl_str unit)
{
    if (pl_str_ends_with(unit, "seconds"))
        return "time";
    if (pl_str_is(unit, "bytes"))
        return "space";
    return pl_str_is(unit, "count") ? "samples" : "value";
}

static void add_profile(builder *b, uint32_t type_count)
{
    pl_dataset *data = b->data;
    uint32_t source = pl_parca_find(b->fields, b->response->graph, PL_GRAPH_FIELD_UNIT);
    pl_str unit = pl_parca_bytes_at(b->fields, source);
    for (uint32_t type = 0; type < type_count; type++) {
        add_row(b, PL_SAMPLE_TYPES, source);
        data->sample_types.unit[type] = inline_string(b, unit, source);
        data->sample_types.name[type] =
            inline_string(b, pl_str_of(type == 0 ? type_name_for(unit) : "diff"), source);
    }
    add_row(b, PL_PROFILES, b->response->graph);
    data->profiles.sample_types[0] = (pl_span){0, type_count};
    data->profiles.samples[0] = (pl_span){0, data->samples.count};
    if (type_count > 1)
        data->profiles.default_type[0] = data->sample_types.name[0];
}

uint32_t pl_parca_figure_field(const pl_parca_response *response, pl_figure_name name,
                               unsigned *number)
{
    static const unsigned numbers[] = {
        [PL_RESPONSE_TOTAL] = PL_RESPONSE_FIELD_TOTAL,
        [PL_GRAPH_TOTAL] = PL_GRAPH_FIELD_TOTAL,
        [PL_UNTRIMMED_TOTAL] = PL_GRAPH_FIELD_UNTRIMMED,
        [PL_TRIMMED] = PL_GRAPH_FIELD_TRIMMED,
    };
    *number = numbers[name];
    return name == PL_RESPONSE_TOTAL ? response->fields.items[response->graph].parent
                                     : response->graph;
}

static void read_figures(builder *b, uint32_t root, pl_arena *paths)
{
    b->graph->root_value =
        (int64_t)pl_parca_number(b->fields, root, pl_parca_value_field(PL_PARCA_ROOT, 0));
    for (pl_figure_name name = 0; name < PL_FIGURE_COUNT; name++) {
        unsigned number;
        uint32_t message = pl_parca_figure_field(b->response, name, &number);
        uint32_t at = pl_parca_find(b->fields, message, number);
        b->graph->figures[name] = (pl_stated_figure){(int64_t)b->fields->items[at].value,
                                                     pl_parca_position(b->fields, at, paths)};
    }
}

/* The tables are pprof's, with positions from 1 for ids, but pprof is not their reader. */
static const pl_dialect *tree_dialect(const pl_reader *reader)
{
    pl_dialect *dialect = PL_NEW(reader->model, pl_dialect, 1);
    *dialect = *pl_cached_dialect(reader->cache, &pl_pprof_layout);
    dialect->customs = 0;
    dialect->has[PL_STACK_PARENT] = dialect->has[PL_STACK_LINE] = true;
    return dialect;
}

void pl_read_parca_tree(const pl_reader *reader, pl_parca_response *response, pl_document *document)
{
    pl_flamegraph *graph = PL_NEW(reader->model, pl_flamegraph, 1);
    pl_dataset *data = &graph->data;
    builder b = {response, &response->fields, graph, data, .scratch = reader->scratch};
    pl_init_dataset(data, tree_dialect(reader), reader->model);
    for (size_t i = 0; i < PL_COUNT_OF(pl_parca_tables); i++)
        read_table(&b, pl_parca_tables[i]);

    uint32_t root = pl_parca_find(b.fields, response->graph, PL_GRAPH_FIELD_ROOT);
    uint32_t type_count = reserve_nodes(&b, root);
    read_nodes(&b, root, type_count);
    add_profile(&b, type_count);
    read_figures(&b, root, reader->arena);
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        if (pl_tables[table].is_dictionary && pl_row_count(data, table) == 0)
            add_row(&b, table, PL_PARCA_ABSENT);
    if (pl_has_damage(document, PL_DAMAGE_UNKNOWN_FIELD))
        pl_set_unknown_fields(data, PL_PROFILES, 0, (pl_str){0});
    document->datasets = data;
    document->dataset_count = 1;
}
