/* Writing a mended response. Each message is written from the model and from the one that it was
 * read from, so whatever the model does not hold stays: ids, the height, unknown fields, and JSON's
 * explicit defaults. Only messages outside the chain of nodes recurse, three deep. */
#include "model/link.h"
#include "proto/parca/emitter.h"
#include "proto/parca/response.h"

/* What the model says of a message's scalars, by number. */
typedef struct changes {
    unsigned numbers; /* a bit for each */
    pl_json_scalar of[PL_PARCA_NUMBERS];
} changes;

typedef struct writer {
    const pl_parca_response *response;
    const pl_parca_fields *fields;
    const pl_dataset *data;
    pl_parca_emitter *out;
    pl_arena *arena;
    /* Each row's index in its table as written; 0 for one that is only inline. */
    uint32_t *indices[PL_TABLE_COUNT];
    uint32_t index_ends[PL_TABLE_COUNT];
    const int64_t *cumulative[2]; /* NULL for a difference that there is not */
} writer;

static void set_number(changes *c, unsigned number, uint64_t value)
{
    c->numbers |= 1U << number;
    c->of[number] = (pl_json_scalar){.number = value};
}

static void set_bytes(changes *c, unsigned number, pl_str bytes)
{
    c->numbers |= 1U << number;
    c->of[number] = (pl_json_scalar){.bytes = bytes};
}

/* ---- Any message ---- */

static void put_scalars(const writer *w, uint32_t source, const changes *c)
{
    for (unsigned number = 1; number < PL_PARCA_NUMBERS; number++) {
        const pl_parca_member *member = pl_parca_member_of(pl_emitted_kind(w->out), number);
        if (!member->name || member->kind || member->is_repeated)
            continue;
        uint32_t at = pl_parca_find(w->fields, source, number);
        pl_json_scalar value = {0};
        if (c && (c->numbers >> number & 1))
            value = c->of[number];
        else if (member->scalar >= PL_STRING)
            value.bytes = pl_parca_bytes_at(w->fields, at);
        else
            value.number = w->fields->items[at].value;
        if (value.number != 0 || value.bytes.size > 0 || (at && w->fields->is_json))
            pl_emit_scalar(w->out, number, value);
    }
}

static void put_verbatim_fields(const writer *w, uint32_t source)
{
    PL_EACH_PARCA_FIELD (at, w->fields, source)
        if (w->fields->items[at].is_verbatim &&
            !pl_has_emitted(w->out, w->fields->items[at].number))
            pl_emit_verbatim(w->out, pl_parca_bytes_at(w->fields, at));
}

static void close_message(const writer *w, uint32_t source)
{
    put_verbatim_fields(w, source);
    pl_emit_closing(w->out);
}

/* Copies the messages inside `source`, for which the model has no use. */
static void copy_messages(const writer *w, uint32_t source)
{
    PL_EACH_PARCA_FIELD (at, w->fields, source) {
        if (!w->fields->items[at].kind)
            continue;
        pl_emit_opening(w->out, w->fields->items[at].number);
        put_scalars(w, at, NULL);
        copy_messages(w, at);
        close_message(w, at);
    }
}

/* ---- Entries ---- */

static uint32_t source_of(const writer *w, pl_table table, uint32_t row)
{
    return pl_parca_source(w->response, table, pl_origin(w->data, table, row));
}

/* A broken reference that is let through must not come to name an entry that a fix has added. */
static uint64_t index_of(const writer *w, pl_table table, pl_ref ref)
{
    if (!pl_is_broken(ref))
        return w->indices[table][ref];
    uint64_t written = pl_written(w->data, table, ref);
    return PL_MAX(written, w->index_ends[table]);
}

/* Whether an entry of a table has a string as its text, rather than by its index. */
static bool has_text(const writer *w, uint32_t source, unsigned number,
                     const pl_parca_member *member)
{
    return member->text_field && pl_parca_number(w->fields, source, number) == 0 &&
           pl_parca_text(w->fields, source, member->text_field).size > 0;
}

static void put_cells(const writer *w, uint32_t row, uint32_t source, bool is_inline)
{
    changes c = {0};
    for (unsigned number = 1; row != PL_NO_ROW && number < PL_PARCA_NUMBERS; number++) {
        const pl_parca_member *member = pl_parca_member_of(pl_emitted_kind(w->out), number);
        const pl_column_info *column = &pl_columns[member->column];
        if (!member->column)
            continue;
        const void *cells = pl_cells(w->data, member->column);
        if (column->type == PL_CELL_FLAG)
            set_number(&c, number, ((const bool *)cells)[row]);
        else if (column->type != PL_CELL_REF)
            set_number(&c, number, ((const uint64_t *)cells)[row]);
        else if (member->text_field && (is_inline || has_text(w, source, number, member)))
            set_bytes(&c, member->text_field, pl_text(w->data, ((const pl_ref *)cells)[row]));
        else if (!is_inline)
            set_number(&c, number, index_of(w, column->target, ((const pl_ref *)cells)[row]));
    }
    put_scalars(w, source, &c);
}

static void put_entry(const writer *w, unsigned number, pl_table table, uint32_t row)
{
    uint32_t source = source_of(w, table, row);
    pl_emit_opening(w->out, number);
    if (w->fields->items[source].kind != pl_emitted_kind(w->out))
        source = PL_PARCA_ABSENT; /* an inline entry that had no message of its own */
    put_cells(w, row, source, false);
    if (table == PL_LOCATIONS)
        PL_EACH_ITEM (line, w->data->locations.lines[row])
            put_entry(w, PL_LOCATION_FIELD_LINES, PL_LINES, line);
    close_message(w, source);
}

static void put_table(const writer *w, pl_parca_table listing)
{
    pl_table table = listing.table;
    bool has_strings = pl_parca_source(w->response, PL_STRINGS, 0) || w->index_ends[table] > 1;
    if (table == PL_STRINGS && has_strings)
        pl_emit_scalar(w->out, listing.number, (pl_json_scalar){.bytes = pl_text(w->data, 0)});
    for (uint32_t row = 1; row < pl_row_count(w->data, table); row++) {
        if (w->indices[table][row] == 0)
            continue;
        if (table == PL_STRINGS)
            pl_emit_scalar(w->out, listing.number,
                           (pl_json_scalar){.bytes = pl_text(w->data, row)});
        else
            put_entry(w, listing.number, table, row);
    }
}

/* ---- Nodes ---- */

static uint32_t meta_of(const writer *w, uint32_t node)
{
    return pl_parca_find(w->fields, source_of(w, PL_STACKS, node), PL_NODE_FIELD_META);
}

static bool is_inline_node(const writer *w, uint32_t node)
{
    return (w->response->is_inline && !pl_is_broken(pl_location_of_node(w->data, node))) ||
           pl_parca_is_inline(w->fields, meta_of(w, node));
}

/* Without a row, the message stays as it was. */
static void put_inline_part(const writer *w, uint32_t meta, unsigned number, uint32_t row,
                            bool is_needed)
{
    uint32_t source = pl_parca_find(w->fields, meta, number);
    if (!source && !is_needed)
        return;
    pl_emit_opening(w->out, number);
    put_cells(w, row, source, true);
    copy_messages(w, source);
    close_message(w, source);
}

static void put_inline_frame(const writer *w, uint32_t node, uint32_t meta)
{
    const pl_dataset *data = w->data;
    uint32_t location = pl_row_of(pl_location_of_node(data, node));
    uint32_t mapping = pl_row_of(data->locations.mapping[location]);
    uint32_t line = pl_line_of_node(data, node);
    bool has_line = line != PL_NO_ROW;
    put_inline_part(w, meta, PL_META_FIELD_LOCATION, location,
                    data->locations.address[location] != 0);
    put_inline_part(w, meta, PL_META_FIELD_MAPPING, mapping, mapping != PL_UNSET);
    put_inline_part(w, meta, PL_META_FIELD_FUNCTION,
                    has_line ? pl_row_of(data->lines.function[line]) : PL_NO_ROW, has_line);
    put_inline_part(w, meta, PL_META_FIELD_LINE, line, has_line && data->lines.line[line] != 0);
}

/* Gives a copy of an entry the indices that the entry has now, and leaves all else as it was. */
static void put_copy(const writer *w, uint32_t source, uint32_t row)
{
    changes c = {0};
    pl_emit_opening(w->out, w->fields->items[source].number);
    for (unsigned number = 1; number < PL_PARCA_NUMBERS; number++) {
        const pl_parca_member *member = pl_parca_member_of(pl_emitted_kind(w->out), number);
        if (!pl_parca_is_index(member))
            continue;
        pl_ref ref = row != PL_NO_ROW ? pl_refs(w->data, member->column)[row] : PL_UNSET;
        set_number(&c, number, index_of(w, pl_columns[member->column].target, ref));
    }
    put_scalars(w, source, &c);
    PL_EACH_PARCA_FIELD (at, w->fields, source) {
        if (w->fields->items[at].kind != PL_PARCA_LINE)
            continue;
        pl_span lines = w->data->locations.lines[row];
        uint32_t line = w->fields->items[at].index;
        put_copy(w, at, line < lines.count ? lines.start + line : PL_NO_ROW);
    }
    close_message(w, source);
}

/* Some versions of Parca put copies of a leaf's entries beside its indices. */
static void put_copies(const writer *w, uint32_t node, uint32_t meta)
{
    const pl_dataset *data = w->data;
    uint32_t location = pl_row_of(pl_location_of_node(data, node));
    uint32_t line = pl_line_of_node(data, node);
    const uint32_t rows[] = {
        [PL_META_FIELD_LOCATION] = location,
        [PL_META_FIELD_MAPPING] = pl_row_of(data->locations.mapping[location]),
        [PL_META_FIELD_FUNCTION] = line != PL_NO_ROW ? pl_row_of(data->lines.function[line]) : line,
        [PL_META_FIELD_LINE] = line,
    };
    PL_EACH_PARCA_FIELD (at, w->fields, meta)
        if (w->fields->items[at].kind)
            put_copy(w, at, rows[w->fields->items[at].number]);
}

static void put_meta(const writer *w, uint32_t node)
{
    uint32_t meta = meta_of(w, node);
    changes c = {0};
    pl_emit_opening(w->out, PL_NODE_FIELD_META);
    if (is_inline_node(w, node)) {
        put_inline_frame(w, node, meta);
        set_number(&c, PL_META_FIELD_LOCATION_INDEX, 0);
    } else {
        put_copies(w, node, meta);
        set_number(&c, PL_META_FIELD_LOCATION_INDEX,
                   index_of(w, PL_LOCATIONS, pl_location_of_node(w->data, node)));
        set_number(&c, PL_META_FIELD_LINE_INDEX, w->data->stacks.line[node]);
    }
    put_scalars(w, meta, &c);
    close_message(w, meta);
}

static void put_values(const writer *w, uint32_t node)
{
    changes c = {0};
    for (unsigned type = 0; type < PL_COUNT_OF(w->cumulative); type++)
        set_number(&c, pl_parca_value_field(pl_emitted_kind(w->out), type),
                   w->cumulative[type] ? (uint64_t)w->cumulative[type][node] : 0);
    put_scalars(w, source_of(w, PL_STACKS, node), &c);
}

/* Closes nodes, from `open` outwards, until `last` is the innermost. */
static void close_nodes(const writer *w, uint32_t open, uint32_t last)
{
    for (; open != last; open = pl_parent_of(w->data, open))
        close_message(w, source_of(w, PL_STACKS, open));
}

static void put_nodes(const writer *w)
{
    pl_emit_opening(w->out, PL_GRAPH_FIELD_ROOT);
    put_values(w, 0);
    PL_EACH_ENTRY (node, w->data->stacks) {
        close_nodes(w, node - 1, pl_parent_of(w->data, node));
        pl_emit_opening(w->out, pl_parca_children_field(pl_emitted_kind(w->out)));
        put_meta(w, node);
        put_values(w, node);
    }
    close_nodes(w, w->data->stacks.count - 1, 0);
    close_message(w, source_of(w, PL_STACKS, 0));
}

/* ---- Which rows go into the tables: those that were there, and those that they now need ---- */

static void need(const writer *w, pl_table table, pl_ref ref)
{
    w->indices[table][pl_row_of(ref)] = 1;
}

static void need_strings(const writer *w, pl_table table, pl_parca_kind kind, uint32_t row)
{
    for (unsigned number = 1; number < PL_PARCA_NUMBERS; number++) {
        const pl_parca_member *member = pl_parca_member_of(kind, number);
        if (member->text_field && !has_text(w, source_of(w, table, row), number, member))
            need(w, PL_STRINGS, pl_refs(w->data, member->column)[row]);
    }
}

static void need_referents(const writer *w, pl_table table, uint32_t row)
{
    if (table == PL_FUNCTIONS || table == PL_MAPPINGS)
        need_strings(w, table, table == PL_FUNCTIONS ? PL_PARCA_FUNCTION : PL_PARCA_MAPPING, row);
    if (table != PL_LOCATIONS)
        return;
    need(w, PL_MAPPINGS, w->data->locations.mapping[row]);
    PL_EACH_ITEM (line, w->data->locations.lines[row])
        need(w, PL_FUNCTIONS, w->data->lines.function[line]);
}

static void number_entries(writer *w)
{
    for (size_t i = 0; i < PL_COUNT_OF(pl_parca_tables); i++) {
        pl_table table = pl_parca_tables[i].table;
        w->indices[table] = PL_NEW(w->arena, uint32_t, pl_row_count(w->data, table));
    }
    PL_EACH_ENTRY (node, w->data->stacks)
        if (!is_inline_node(w, node))
            need(w, PL_LOCATIONS, pl_location_of_node(w->data, node));

    for (size_t i = PL_COUNT_OF(pl_parca_tables); i-- > 0;) {
        pl_table table = pl_parca_tables[i].table;
        uint32_t *indices = w->indices[table];
        indices[PL_UNSET] = 0;
        w->index_ends[table] = 1;
        for (uint32_t row = 1; row < pl_row_count(w->data, table); row++) {
            if (!indices[row] && !pl_is_listed(w->data, table, row))
                continue;
            indices[row] = w->index_ends[table]++;
            need_referents(w, table, row);
        }
    }
}

/* ---- The response ---- */

/* Sets the figures that belong in `message`. */
static void set_figures(const writer *w, uint32_t message, changes *c)
{
    const pl_flamegraph *graph = pl_flamegraph_of(w->data);
    for (pl_figure_name name = 0; name < PL_FIGURE_COUNT; name++) {
        unsigned number;
        int64_t value = graph->figures[name].value;
        bool follows_root = name != PL_TRIMMED && value != 0 && value == graph->root_value;
        if (pl_parca_figure_field(w->response, name, &number) == message)
            set_number(c, number, (uint64_t)(follows_root ? w->cumulative[0][0] : value));
    }
}

static void put_graph(writer *w)
{
    const pl_dataset *data = w->data;
    for (uint32_t type = 0; type < PL_MIN(data->sample_types.count, 2); type++)
        w->cumulative[type] = pl_cumulative_values(data, type, w->arena);
    number_entries(w);

    put_nodes(w);
    changes c = {0};
    set_figures(w, w->response->graph, &c);
    set_bytes(&c, PL_GRAPH_FIELD_UNIT, pl_text(data, data->sample_types.unit[0]));
    put_scalars(w, w->response->graph, &c);
    for (size_t i = 0; i < PL_COUNT_OF(pl_parca_tables); i++)
        put_table(w, pl_parca_tables[i]);
    put_verbatim_fields(w, w->response->graph);
}

static void put_response(writer *w)
{
    changes c = {0};
    set_bytes(&c, PL_RESPONSE_FIELD_PPROF,
              w->response->carried ? pl_pack_carried_pprof(w->response, w->data, w->arena)
                                   : (pl_str){0});
    if (!w->response->carried) {
        pl_emit_opening(w->out, PL_RESPONSE_FIELD_GRAPH);
        put_graph(w);
        pl_emit_closing(w->out);
        set_figures(w, PL_PARCA_TOP, &c);
    }
    put_scalars(w, PL_PARCA_TOP, &c);
    put_verbatim_fields(w, PL_PARCA_TOP);
}

pl_str pl_write_parca(const pl_document *document, pl_arena *arena)
{
    const pl_parca_response *response = pl_parca_response_of(document);
    writer w = {response, &response->fields, document->datasets,
                pl_start_emitting(&response->fields, arena), .arena = arena};
    if (response->graph == PL_PARCA_TOP)
        put_graph(&w);
    else
        put_response(&w);
    return pl_finish_emitting(w.out);
}
