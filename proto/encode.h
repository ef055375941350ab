/* Model to protobuf, by a layout. */
#ifndef PL_PROTO_ENCODE_H
#define PL_PROTO_ENCODE_H

#include "proto/layout.h"

/* Writes fields in order of number, each message's unknown fields after its known ones. Cells that
 * are 0 are left out, and varints are packed and in their shortest form. `data` is the first of a
 * document's datasets. Where stacks are slices, call pl_gather_frames() first. */
pl_str pl_encode(const pl_dataset *data, const pl_layout *layout, size_t size_hint,
                 pl_arena *arena);

#endif
