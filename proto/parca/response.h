/* A response that has been read: the state of Parca's importer, and the steps that share it. */
#ifndef PL_PROTO_PARCA_RESPONSE_H
#define PL_PROTO_PARCA_RESPONSE_H

#include "model/flamegraph.h"
#include "proto/parca/fields.h"
#include "proto/reader.h"

/* It lasts as long as the document's tables. */
typedef struct pl_parca_response {
    pl_parca_fields fields;

    /* With a flame graph. */
    uint32_t graph;                              /* its field */
    PL_VECTOR(uint32_t) sources[PL_TABLE_COUNT]; /* the field that each row was read from */
    bool is_inline;                              /* it has inline nodes, and no locations */

    /* With a pprof. */
    uint32_t pprof; /* its field */
    const pl_document *carried;
    pl_codecs *codecs;
} pl_parca_response;

static inline const pl_parca_response *pl_parca_response_of(const pl_document *document)
{
    return document->import->state;
}

/* The field that a row was read from, by the row that it had then; or PL_PARCA_ABSENT. */
static inline uint32_t pl_parca_source(const pl_parca_response *response, pl_table table,
                                       uint32_t origin)
{
    return origin < response->sources[table].count ? response->sources[table].items[origin]
                                                   : PL_PARCA_ABSENT;
}

/* Whether a node's meta describes the frame itself, rather than by an index. */
bool pl_parca_is_inline(const pl_parca_fields *fields, uint32_t meta);

/* Where in a response a figure belongs: its message and number. */
uint32_t pl_parca_figure_field(const pl_parca_response *response, pl_figure_name name,
                               unsigned *number);

/* These give the document its dataset. */
void pl_read_parca_tree(const pl_reader *reader, pl_parca_response *response,
                        pl_document *document);
void pl_read_carried_pprof(const pl_reader *reader, pl_parca_response *response,
                           pl_document *document);

pl_position pl_locate_in_parca_tree(const pl_parca_response *response, pl_place place,
                                    pl_arena *arena);
pl_position pl_locate_in_carried_pprof(const pl_parca_response *response, pl_place place,
                                       pl_arena *arena);

/* The content of the response's `pprof` field, from its mended dataset. */
pl_str pl_pack_carried_pprof(const pl_parca_response *response, const pl_dataset *data,
                             pl_arena *arena);

pl_str pl_write_parca(const pl_document *document, pl_arena *arena);

pl_str pl_call_tree_as_pprof(const pl_dataset *tree, const pl_dialect *pprof, pl_arena *arena);

#endif
