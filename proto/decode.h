/* Protobuf to model, by a layout. */
#ifndef PL_PROTO_DECODE_H
#define PL_PROTO_DECODE_H

#include "proto/reader.h"

/* Decodes document->payload into linked datasets in reader->model. It goes on past faults and notes
 * them in the document. A record that is damaged keeps its row, with what could be read of it. */
void pl_decode(const pl_reader *reader, pl_document *document, const pl_layout *layout);

#endif
