/* The bytes inside all wrappings: which format they are in, and their decoding by it. */
#ifndef PL_PROTO_PAYLOAD_H
#define PL_PROTO_PAYLOAD_H

#include "proto/reader.h"

typedef enum pl_payload_kind {
    PL_FOREIGN_PAYLOAD,
    PL_PPROF_PAYLOAD,
    PL_OTLP_PAYLOAD,
    PL_JSON_PAYLOAD,
    PL_IMPORTED_PAYLOAD,
} pl_payload_kind;

/* Where the reader names a format, nothing is foreign. */
pl_payload_kind pl_recognise_payload(const pl_reader *reader, pl_str bytes);
pl_file_format pl_format_of_payload(const pl_reader *reader, pl_str bytes);

/* Decodes document->payload, which is not foreign. */
void pl_decode_payload(const pl_reader *reader, pl_document *document, pl_payload_kind kind);

/* Where the fields of a binary payload end, if only white space or zeros follow; else its size. */
size_t pl_size_without_padding(pl_str payload);

/* Whether decoding met bytes that are no protobuf, or none of the schema. */
static inline bool pl_has_wire_damage(const pl_document *document)
{
    return pl_has_damage(document, PL_DAMAGE_PAYLOAD_CUT) ||
           pl_has_damage(document, PL_DAMAGE_BAD_FRAMING) ||
           pl_has_damage(document, PL_DAMAGE_BAD_FIELD) ||
           pl_has_damage(document, PL_DAMAGE_BAD_NUMBER);
}

#endif
