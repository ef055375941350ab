/* Protobuf to model, by a layout. */
#ifndef PL_PROTO_DECODE_H
#define PL_PROTO_DECODE_H

#include "base/cpu.h"
#include "proto/layout.h"

/* Decodes document->payload into linked datasets in `arena`. It goes on past faults and notes them
 * in the document. A record that is damaged keeps its row, with what could be read of it. */
void pl_decode(pl_document *document, const pl_layout *layout, pl_code_path path, pl_arena *arena,
               pl_arena *scratch);

#endif
