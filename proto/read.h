/* From the bytes of one profile or record to a document. */
#ifndef PL_PROTO_READ_H
#define PL_PROTO_READ_H

#include "proto/peel/peel.h"

/* Unwraps, recognises and decodes. There is always a document, which points into `input`; whatever
 * went wrong is among its damage. */
pl_document *pl_read(const pl_reader *reader, pl_str input);

/* The same for what is unwrapped already. */
pl_document *pl_read_piece(const pl_reader *reader, const pl_piece *piece);

/* Reads what was written in `layout`, as protobuf or JSON. */
pl_document *pl_read_back(const pl_reader *reader, const pl_layout *layout, pl_str bytes);

/* A document of nothing but one piece of damage. */
pl_document *pl_damaged_document(const pl_reader *reader, pl_damage_kind kind,
                                 const char *description);

#endif
