/* Where calls end in x86-64 code. */
#ifndef PL_PROTO_ELF_CALLS_H
#define PL_PROTO_ELF_CALLS_H

#include "model/binary.h"

/* Adds the instructions at `address` to an image that has its segments. They are not decoded: any
 * bytes that read as a call count, so that no real one is missed. */
void pl_add_code(pl_image *image, uint64_t address, pl_str bytes, pl_arena *arena);

#endif
