/* Parca's query responses. docs/formats/parca.md says what is read, and how. */
#include "proto/importer.h"

#include "base/utf8.h"
#include "proto/parca/recognise.h"
#include "proto/parca/response.h"
#include "proto/payload.h"
#include "proto/pprof/pprof.h"

#define ASK_INSTEAD "ask for REPORT_TYPE_FLAMEGRAPH_TABLE or REPORT_TYPE_PPROF"

static bool recognises(pl_str head)
{
    return pl_parca_shape_of(head).is_certain;
}

static void refuse(pl_document *document, pl_flamegraph_note kind, size_t offset,
                   const char *description)
{
    pl_note *note = pl_take_note(document->import, kind);
    *note = (pl_note){{"", offset}, description, NULL};
}

static void refuse_report(pl_document *document, unsigned number, size_t offset)
{
    static const char *const reports[PL_PARCA_NUMBERS] = {
        [7] = "top table (REPORT_TYPE_TOP)",
        [8] = "call graph (REPORT_TYPE_CALLGRAPH)",
        [11] = "Arrow flame graph (REPORT_TYPE_FLAMEGRAPH_ARROW)",
        [12] = "source listing (REPORT_TYPE_SOURCE)",
        [13] = "Arrow table (REPORT_TYPE_TABLE_ARROW)",
        [14] = "profile metadata (REPORT_TYPE_PROFILE_METADATA)",
    };
    refuse(document, PL_FLAMEGRAPH_OTHER_REPORT, offset,
           reports[number] ? pl_format(document->import->arena, "this is Parca's %s; " ASK_INSTEAD,
                                       reports[number])
                           : "the response holds no report that is known; " ASK_INSTEAD);
}

static void refuse_holder(pl_document *document, pl_parca_shape shape)
{
    pl_arena *arena = document->import->arena;
    refuse(document, PL_FLAMEGRAPH_HELD, (size_t)(shape.held.data - 1 - document->payload.data),
           pl_format(arena, "this is a client's own JSON, with a Parca flame graph at .%s.%s",
                     pl_excerpt(arena, shape.holder), pl_excerpt(arena, shape.held)));
}

/* The field of a response that holds its report. They are alternatives, so the last counts. */
static uint32_t find_report(const pl_parca_fields *fields)
{
    uint32_t report = PL_PARCA_ABSENT;
    PL_EACH_PARCA_FIELD (at, fields, PL_PARCA_TOP) {
        const pl_parca_member *member = pl_parca_member_at(fields, at);
        bool is_null = fields->is_json && fields->items[at].is_verbatim &&
                       pl_str_ends_with(pl_parca_bytes_at(fields, at), "null");
        if (member->name && pl_parca_wire_type(member) == PL_WIRE_BYTES && !is_null)
            report = at;
    }
    return report;
}

static void set_padding_aside(const pl_reader *reader, pl_document *document)
{
    size_t size = pl_size_without_padding(document->payload);
    size_t padding = document->payload.size - size;
    if (padding == 0 || size == 0 || pl_is_stream_broken(document))
        return;
    document->padding = pl_str_skip(document->payload, size);
    document->payload.size = size;
    pl_note_fault(document, PL_DAMAGE_PADDING,
                  pl_format(reader->arena,
                            "the response is followed by %zu byte%s of white space or zeros",
                            padding, pl_plural(padding)));
}

/* What is left of a damaged graph is not used: its names come last, and every node's own value
 * depends on all its children. */
static bool is_damaged(const pl_document *document)
{
    return pl_has_wire_damage(document) || pl_is_stream_broken(document) ||
           pl_has_damage(document, PL_DAMAGE_RESTARTED) ||
           pl_has_damage(document, PL_DAMAGE_JSON_CUT) ||
           pl_has_damage(document, PL_DAMAGE_JSON_SYNTAX) ||
           pl_has_damage(document, PL_DAMAGE_JSON_VALUE);
}

static void read_graph(const pl_reader *reader, pl_parca_response *response, pl_document *document)
{
    pl_read_parca_tree(reader, response, document);
    const pl_flamegraph *graph = pl_flamegraph_of(document->datasets);
    bool has_content = graph->listed[PL_LOCATIONS] > 1 ||
                       graph->figures[PL_RESPONSE_TOTAL].value != 0 ||
                       graph->figures[PL_GRAPH_TOTAL].value != 0;
    if (has_content && pl_parca_source(response, PL_STACKS, 0) == PL_PARCA_ABSENT) {
        refuse(document, PL_FLAMEGRAPH_NO_ROOT, response->fields.items[response->graph].offset,
               "the flame graph has a total or locations, but no root");
        document->dataset_count = 0;
    }
}

static void read_report(const pl_reader *reader, pl_parca_response *response, pl_document *document)
{
    const pl_parca_fields *fields = &response->fields;
    uint32_t report =
        fields->items[PL_PARCA_TOP].kind == PL_PARCA_GRAPH ? PL_PARCA_TOP : find_report(fields);
    if (fields->items[report].kind == PL_PARCA_GRAPH) {
        response->graph = report;
        read_graph(reader, response, document);
    } else if (pl_parca_is(fields, report, PL_RESPONSE_FIELD_PPROF)) {
        response->pprof = report;
        pl_read_carried_pprof(reader, response, document);
    } else {
        refuse_report(document, fields->items[report].number,
                      report ? fields->items[report].offset : PL_NO_OFFSET);
    }
}

static const char *name_form(const pl_parca_response *response, bool is_json, pl_arena *arena)
{
    const char *form = response->carried ? "response with a pprof" : "response";
    if (response->graph)
        form = response->is_inline ? "flame graph, inline form" : "flame graph, table form";
    return pl_format(arena, "Parca %s%s", form, is_json ? ", JSON" : "");
}

static void read_response(const pl_reader *reader, pl_parca_response *response,
                          pl_document *document, pl_parca_kind top)
{
    pl_parca_fields *fields = &response->fields;
    fields->arena = reader->model;
    if (document->text.data) {
        pl_parse_parca_json(fields, top, document);
    } else {
        set_padding_aside(reader, document);
        if (document->padding.size > 0) /* which may have passed for a field */
            top = pl_likeliest_parca_shape(document->payload).top;
        pl_parse_parca_wire(fields, top, document);
    }

    if (fields->old_member != PL_PARCA_ABSENT && fields->old_member < fields->count) {
        document->damage[PL_DAMAGE_UNKNOWN_FIELD].count = 0;
        refuse(document, PL_FLAMEGRAPH_OLD_SHAPE, fields->items[fields->old_member].offset,
               "this is a Parca flame graph in a shape of 2021; " ASK_INSTEAD);
    } else if (!is_damaged(document)) {
        read_report(reader, response, document);
    }
}

static void read_payload(const pl_reader *reader, pl_document *document)
{
    pl_parca_response *response = PL_NEW(reader->model, pl_parca_response, 1);
    pl_parca_shape shape = pl_likeliest_parca_shape(document->payload);
    document->import->state = response;
    document->last_table = PL_NO_TABLE;
    if (shape.is_json)
        document->text = document->payload;

    if (shape.is_bare_arrow) {
        refuse_report(document, PL_RESPONSE_FIELD_ARROW, PL_NO_OFFSET);
    } else if (shape.held.size > 0) {
        refuse_holder(document, shape);
    } else if (document->payload.size >= UINT32_MAX) {
        pl_note_fault(document, PL_DAMAGE_OVER_LIMIT, "a Parca response must be under 4 GiB");
        document->damage[PL_DAMAGE_OVER_LIMIT].advice = "ask for a trimmed graph";
    } else {
        read_response(reader, response, document, shape.top);
    }
    document->import->form = name_form(response, shape.is_json, reader->arena);
}

static pl_position locate(const pl_document *document, pl_place place, pl_arena *arena)
{
    const pl_parca_response *response = pl_parca_response_of(document);
    return response->carried ? pl_locate_in_carried_pprof(response, place, arena)
                             : pl_locate_in_parca_tree(response, place, arena);
}

static pl_str write_pprof(const pl_reader *reader, const pl_document *document, pl_arena *arena)
{
    const pl_document *carried = pl_parca_response_of(document)->carried;
    if (!carried)
        return pl_call_tree_as_pprof(document->datasets,
                                     pl_cached_dialect(reader->cache, &pl_pprof_layout), arena);
    return pl_copy_str(arena, carried->payload);
}

const pl_importer pl_parca_importer = {
    .format = PL_FORMAT_PARCA,
    .recognises = recognises,
    .read = read_payload,
    .locate = locate,
    .write = pl_write_parca,
    .write_pprof = write_pprof,
};
