/* A response that carries a pprof. The document has that pprof's dataset and damage, so every rule
 * sees it. Its bytes are packed, so all its faults have the offset of the field that holds it. */
#include "proto/encode.h"
#include "proto/locate.h"
#include "proto/parca/response.h"
#include "proto/pprof/pprof.h"
#include "proto/read.h"

static pl_document *read_pprof(const pl_reader *reader, pl_str bytes)
{
    pl_reader inner = *reader;
    inner.format = PL_FORMAT_PPROF;
    inner.is_in_record = true;     /* so only compression comes off, and responses cannot nest */
    inner.model = reader->scratch; /* peeling may clear it, and the fields are in the real one */
    pl_pieces pieces = pl_peel(&inner, pl_bare_piece(bytes));
    inner.model = reader->model;
    pl_document *pprof = pl_read_piece(&inner, pieces.items);
    if (pieces.count > 1)
        pl_note_fault(pprof, PL_DAMAGE_RESTARTED, "several profiles follow each other");
    return pprof;
}

/* The rules for these would leave the payload as it is, which here is the response. */
static bool is_cured_by_packing(pl_damage_kind kind)
{
    return kind == PL_DAMAGE_TRAILER_CUT || kind == PL_DAMAGE_BAD_LENGTH ||
           kind == PL_DAMAGE_RESERVED_FLAG || kind == PL_DAMAGE_LONG_HEADER ||
           kind == PL_DAMAGE_TRAILING_BYTES || kind == PL_DAMAGE_PADDING;
}

static void note_packing(pl_document *document, pl_position position, const char *description)
{
    pl_note *note = pl_take_note(document->import, PL_FLAMEGRAPH_BAD_PACKING);
    if (note)
        *note = (pl_note){position, description, NULL};
}

static void adopt_damage(pl_document *document, const pl_document *pprof, pl_position position)
{
    pl_arena *arena = document->import->arena;
    for (pl_damage_kind kind = 0; kind < PL_DAMAGE_KIND_COUNT; kind++) {
        pl_damage damage = pprof->damage[kind];
        if (damage.count == 0)
            continue;
        damage.offset = position.offset;
        damage.description = pl_format(arena, "in the response's pprof, %s", damage.description);
        if (is_cured_by_packing(kind))
            note_packing(document, position, damage.description);
        else if (!pl_has_damage(document, kind))
            document->damage[kind] = damage;
    }
    bool is_gzip = pprof->layer_count == 1 && strcmp(pprof->layers[0], pl_gzip.name) == 0;
    if (pprof->layer_count > 0 && !is_gzip)
        note_packing(document, position,
                     pl_format(arena, "the response's pprof is wrapped in %s%s", pprof->layers[0],
                               pprof->layer_count > 1 ? ", and in more within that" : ""));
}

void pl_read_carried_pprof(const pl_reader *reader, pl_parca_response *response,
                           pl_document *document)
{
    const pl_document *pprof =
        read_pprof(reader, pl_parca_bytes_at(&response->fields, response->pprof));
    response->carried = pprof;
    response->codecs = reader->codecs;
    adopt_damage(document, pprof,
                 pl_parca_position(&response->fields, response->pprof, reader->arena));
    document->damaged_tables = pprof->damaged_tables;
    document->is_spoilt = pprof->is_spoilt;
    document->starts_over = pprof->starts_over;
    document->is_streamed = pprof->is_streamed;
    document->last_table = pprof->last_table;
    memcpy(document->unknown_numbers, pprof->unknown_numbers, sizeof pprof->unknown_numbers);
    document->datasets = pprof->datasets;
    document->dataset_count = pprof->dataset_count;
}

pl_position pl_locate_in_carried_pprof(const pl_parca_response *response, pl_place place,
                                       pl_arena *arena)
{
    pl_position inside;
    pl_locate_places(response->carried->payload, &pl_pprof_layout, &(pl_query){0, place, &inside},
                     1, arena);
    return (pl_position){pl_format(arena, "pprof%s%s", *inside.path ? "." : "", inside.path),
                         response->fields.items[response->pprof].offset};
}

pl_str pl_pack_carried_pprof(const pl_parca_response *response, const pl_dataset *data,
                             pl_arena *arena)
{
    pl_str bytes = pl_encode(data, &pl_pprof_layout, response->carried->payload.size, arena);
    return response->carried->layer_count > 0 ? pl_gzip.wrap(response->codecs, arena, bytes)
                                              : bytes;
}
