/* Which layout a binary payload is in. It does not say, and parsing alone proves nothing. */
#ifndef PL_PROTO_OTLP_DETECT_H
#define PL_PROTO_OTLP_DETECT_H

#include "proto/reader.h"

/* Decodes document->payload in the reader's layout or, if it has none, in the one that fits best.
 * It notes where none fits, and where two fit and disagree. It may clear reader->model. */
void pl_decode_otlp(const pl_reader *reader, pl_document *document);

#endif
