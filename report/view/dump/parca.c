/* The fields of a Parca response, and after them those of the pprof that it may carry. */
#include <inttypes.h>

#include "base/utf8.h"
#include "proto/parca/response.h"
#include "report/view/dump/fields.h"
#include "report/view/dump/imports.h"
#include "report/view/dump/raw.h"
#include "report/view/dump/referent.h"

enum {
    LONGEST_VERBATIM = 200,
    LONGEST_BYTES = 48,
    LONGEST_NAME = 100,
};

typedef struct lister {
    pl_page *page;
    const pl_parca_fields *fields;
    pl_resolver resolver; /* its dataset is NULL unless there is a tree */
    uint32_t node;        /* that was listed last */
} lister;

static void put_name(const lister *l, uint32_t at)
{
    const pl_parca_member *member = pl_parca_member_at(l->fields, at);
    bool is_camel_case = l->fields->is_json && !l->fields->is_snake_case && member->json_name;
    pl_put(l->page, is_camel_case ? member->json_name : member->name);
    if (!member->is_repeated)
        return;
    pl_put(l->page, "[");
    pl_put_unsigned(l->page, l->fields->items[at].index);
    pl_put(l->page, "]");
}

static void put_bytes(pl_page *page, pl_str bytes)
{
    pl_append_format(&page->text, "%zu byte%s%s", bytes.size, pl_plural(bytes.size),
                     bytes.size > 0 ? ", " : "");
    pl_put_hex(page, pl_str_head(bytes, LONGEST_BYTES));
    pl_put(page, bytes.size > LONGEST_BYTES ? "..." : "");
}

static void put_verbatim(const lister *l, uint32_t at)
{
    pl_str whole = pl_parca_bytes_at(l->fields, at);
    bool is_known = l->fields->items[at].number != 0;
    pl_wire_field wire;
    if (l->fields->is_json) {
        pl_append_printable(&l->page->text, pl_head_of_text(whole, LONGEST_VERBATIM));
        pl_put(l->page, whole.size > LONGEST_VERBATIM ? "..." : "");
    } else if (pl_take_field(&whole, &wire)) {
        if (is_known)
            put_name(l, at);
        else
            pl_append_format(&l->page->text, "field %" PRIu64, wire.number);
        pl_put(l->page, wire.type == PL_WIRE_VARINT ? ": varint " : ": ");
        if (wire.type == PL_WIRE_VARINT)
            pl_put_unsigned(l->page, wire.value);
        else
            put_bytes(l->page, pl_field_bytes(&wire));
    }
    pl_put(l->page, is_known ? "" : " (unknown)");
}

static void put_referent(lister *l, pl_table table, uint64_t index)
{
    if (index < pl_flamegraph_of(l->resolver.data)->listed[table]) {
        pl_put_referent(&l->resolver, table, index);
        return;
    }
    pl_put(l->page, " -> no such ");
    pl_put(l->page, pl_tables[table].noun);
}

static void put_scalar(lister *l, uint32_t at)
{
    const pl_parca_member *member = pl_parca_member_at(l->fields, at);
    uint64_t value = l->fields->items[at].value;
    pl_put(l->page, ": ");
    if (member->scalar == PL_STRING)
        pl_put_quoted(l->page, pl_parca_bytes_at(l->fields, at), SIZE_MAX);
    else if (member->scalar == PL_BYTES)
        put_bytes(l->page, pl_parca_bytes_at(l->fields, at));
    else if (member->scalar == PL_BOOL)
        pl_put(l->page, value ? "true" : "false");
    else if (member->scalar == PL_UINT64)
        pl_put_address(l->page, value);
    else
        pl_put_signed(l->page, value);
    if (l->resolver.data && pl_parca_is_index(member))
        put_referent(l, pl_columns[member->column].target, value);
}

/* What no one field shows: the function that a node comes to, and its own value. */
static void put_node(const lister *l, uint32_t node)
{
    const pl_dataset *data = l->resolver.data;
    uint32_t line = node > 0 ? pl_line_of_node(data, node) : PL_NO_ROW;
    pl_put(l->page, " ->");
    if (line != PL_NO_ROW) {
        pl_put(l->page, " ");
        pl_put_quoted(l->page,
                      pl_text(data, data->functions.name[pl_row_of(data->lines.function[line])]),
                      LONGEST_NAME);
    }
    pl_put(l->page, " flat ");
    pl_put_signed(l->page, (uint64_t)pl_sample_value(data, node, 0));
}

static void put_field(lister *l, uint32_t at)
{
    const pl_parca_field *field = &l->fields->items[at];
    if (field->is_verbatim) {
        put_verbatim(l, at);
        return;
    }
    put_name(l, at);
    if (field->kind == PL_PARCA_SCALAR)
        put_scalar(l, at);
    else if (field->end == at + 1)
        pl_put(l->page, ": empty");
    l->node += field->kind == PL_PARCA_NODE;
    if (l->resolver.data && (field->kind == PL_PARCA_ROOT || field->kind == PL_PARCA_NODE))
        put_node(l, l->node);
}

static void list_carried_pprof(pl_listing *listing, const pl_document *pprof, pl_arena *arena)
{
    pl_close_listing(listing);
    pl_put(listing->page, "\npprof: offsets are its own, after unpacking\n");
    pl_listing inner = pl_open_listing(listing->page, &(pl_exhibit){.arena = arena});
    if (pprof->dataset_count > 0)
        pl_list_fields(&inner, pprof, arena);
    else
        pl_list_hex(&inner, pprof->payload, 0, 0);
}

void pl_list_parca(pl_listing *listing, const pl_document *document, pl_arena *arena)
{
    const pl_parca_response *response = pl_parca_response_of(document);
    const pl_parca_fields *fields = &response->fields;
    bool has_tree = document->dataset_count > 0 && pl_is_call_tree(document->datasets);
    lister l = {.page = listing->page, .fields = fields};
    l.resolver = (pl_resolver){
        .page = listing->page, .data = has_tree ? document->datasets : NULL, .arena = arena};
    size_t depth = 0;
    for (uint32_t at = PL_PARCA_TOP + 1; at < fields->count; at++) {
        for (uint32_t last = at - 1; last != fields->items[at].parent;
             last = fields->items[last].parent)
            depth--;
        pl_start_line(listing, fields->items[at].offset, depth++);
        put_field(&l, at);
        pl_end_line(listing);
    }
    pl_str rest = pl_str_skip(document->payload, fields->size_read);
    if (rest.size > 0)
        pl_list_hex(listing, rest, fields->size_read, 0);
    if (response->carried)
        list_carried_pprof(listing, response->carried, arena);
}
