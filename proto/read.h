/* From an input's bytes to a document. */
#ifndef PL_PROTO_READ_H
#define PL_PROTO_READ_H

#include "base/cpu.h"
#include "model/document.h"
#include "proto/layout.h"
#include "wrap/codec.h"

typedef struct pl_reader {
    pl_arena *arena;   /* for the document */
    pl_arena *payload; /* for what it unwraps */
    pl_arena *model;   /* for its datasets */
    pl_arena *scratch; /* may be cleared once a call returns */
    pl_codecs *codecs;
    pl_code_path path;
    size_t max_size;
} pl_reader;

/* Unwraps, recognises and decodes. There is always a document, which points into `input`; whatever
 * went wrong is among its damage. */
pl_document *pl_read(const pl_reader *reader, pl_str input);

/* Reads a payload that is known to be in `format`. */
pl_document *pl_read_payload(const pl_reader *reader, pl_file_format format, pl_str payload);

/* A document of nothing but the news that reading took too much memory. */
pl_document *pl_document_over_budget(const pl_reader *reader);

/* NULL for PL_FORMAT_UNKNOWN. */
const pl_layout *pl_layout_of(pl_file_format format);

#endif
