/* From the bytes of one profile or record to a document. */
#ifndef PL_PROTO_READ_H
#define PL_PROTO_READ_H

#include "base/cpu.h"
#include "proto/cache.h"
#include "wrap/codec.h"

enum {
    PL_USUAL_LAYERS = 8,
    PL_USUAL_NESTING = 64,
};

typedef struct pl_limits {
    size_t size; /* of a document, before and after unwrapping */
    size_t layers;
    size_t nesting; /* of a value */
} pl_limits;

typedef struct pl_reader {
    pl_arena *arena;   /* for the document */
    pl_arena *payload; /* for what it unwraps */
    pl_arena *model;   /* for its datasets, and nothing else */
    pl_arena *scratch; /* may be cleared once a call returns */
    pl_codecs *codecs;
    pl_cache *cache;
    pl_code_path path;
    pl_limits limits;

    pl_file_format format;          /* PL_FORMAT_UNKNOWN to recognise it */
    const pl_layout *layout;        /* of OTLP; NULL to recognise it */
    const pl_layout *likely_layout; /* that of an earlier record, which settles a tie */
    bool is_in_record;              /* where there can be no pprof */
} pl_reader;

/* Unwraps, recognises and decodes. There is always a document, which points into `input`; whatever
 * went wrong is among its damage. */
pl_document *pl_read(const pl_reader *reader, pl_str input);

/* Reads what was written in `layout`, as protobuf or JSON. */
pl_document *pl_read_back(const pl_reader *reader, const pl_layout *layout, pl_str bytes);

/* A document of nothing but one piece of damage. */
pl_document *pl_damaged_document(const pl_reader *reader, pl_damage_kind kind,
                                 const char *description);

/* Notes how a compressed stream ended, unless it ended well. */
void pl_note_stream(const pl_reader *reader, pl_document *document, const char *name,
                    pl_decompressed stream);

#endif
