#include "report/place.h"

#include "base/buffer.h"
#include "proto/importer.h"
#include "proto/json/offsets.h"
#include "proto/locate.h"

/* A path as JSON spells its keys. */
static void append_camel_case(pl_buffer *out, const char *path)
{
    uint8_t *to = pl_buffer_reserve(out, strlen(path));
    for (; *path; path++)
        *to++ = (uint8_t)(*path == '_' ? *++path - 'a' + 'A' : *path);
    out->size = (size_t)(to - out->data);
}

/* Fills in the positions of the sites that are in the payload. */
static void locate(const pl_finding *finding, const pl_document *document, pl_position *positions,
                   pl_arena *scratch)
{
    pl_query *queries = pl_alloc(scratch, finding->sites.count, sizeof *queries);
    size_t **offsets = pl_alloc(scratch, finding->sites.count, sizeof *offsets);
    size_t query_count = 0;
    size_t offset_count = 0;
    for (size_t i = 0; i < finding->sites.count; i++) {
        const pl_site *site = &finding->sites.items[i];
        if (site->is_in_text)
            continue;
        offsets[offset_count++] = &positions[i].offset;
        if (site->place.table != PL_NO_TABLE && site->place.row != PL_NO_ROW)
            queries[query_count++] = (pl_query){site->dataset, site->place, &positions[i]};
        else if (site->offset != PL_NO_OFFSET)
            positions[i] =
                pl_locate_offset(document->payload, document->layout, site->offset, scratch);
    }
    pl_locate_places(document->payload, document->layout, queries, query_count, scratch);
    if (document->text.data)
        pl_json_offsets(document, offsets, offset_count, scratch);
}

static pl_position locate_imported(const pl_site *site, const pl_document *document,
                                   pl_arena *scratch)
{
    if (site->place.table == PL_NO_TABLE || site->place.row == PL_NO_ROW)
        return (pl_position){site->path ? site->path : "", site->offset};
    return document->import->importer->locate(document, site->place, scratch);
}

void pl_place_finding(pl_finding *finding, const pl_document *document, pl_arena *arena,
                      pl_arena *scratch)
{
    if (finding->is_placed)
        return;
    finding->is_placed = true;
    pl_site *sites = finding->sites.items;
    pl_position *positions = pl_alloc(scratch, finding->sites.count, sizeof *positions);
    for (size_t i = 0; i < finding->sites.count; i++)
        positions[i] = document->import ? locate_imported(&sites[i], document, scratch)
                                        : (pl_position){"", sites[i].is_in_text ? sites[i].offset
                                                                                : PL_NO_OFFSET};
    if (document->dataset_count > 0 && !document->import)
        locate(finding, document, positions, scratch);

    for (size_t i = 0; i < finding->sites.count; i++) {
        pl_buffer path = {.arena = arena};
        (document->text.data ? append_camel_case : pl_append_text)(&path, positions[i].path);
        sites[i].shown.path = pl_buffer_text(&path);
        sites[i].has_offset = positions[i].offset != PL_NO_OFFSET;
        sites[i].shown.offset = sites[i].has_offset ? positions[i].offset : 0;
    }
}
