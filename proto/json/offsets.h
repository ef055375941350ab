/* From offsets in a payload that was made of JSON, back to offsets in the text. */
#ifndef PL_PROTO_JSON_OFFSETS_H
#define PL_PROTO_JSON_OFFSETS_H

#include "model/document.h"

/* The bytes of the payload from the end of the stretch before. */
typedef struct pl_json_stretch {
    size_t end;
    size_t source; /* the offset of the key or array element that they were made of */
} pl_json_stretch;

/* Returns whether to go on. */
typedef bool pl_json_tracer(void *context, pl_json_stretch stretch);

/* Transcodes document->text again, and hands over the payload's stretches in order. */
void pl_json_trace(const pl_document *document, pl_json_tracer *tracer, void *context,
                   pl_arena *scratch);

/* Replaces each offset in document->payload by that in document->text of the key or array element
 * that became its byte, in one pass. It reorders the pointers. */
void pl_json_offsets(const pl_document *document, size_t **offsets, size_t count,
                     pl_arena *scratch);

#endif
