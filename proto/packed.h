/* The vectorised decoder for packed references, which are most of a profile's bytes. */
#ifndef PL_PROTO_PACKED_H
#define PL_PROTO_PACKED_H

#include "base/cpu.h"
#include "model/ref.h"

enum {
    PL_PACKED_OVERREAD = 40, /* bytes past the run that must be readable */
    PL_SHORT_RUN = 4,        /* bytes, up to which the portable decoder is faster */
    PL_PACKED_OVERWRITE = 8, /* references past the result that may be overwritten */
};

#if PL_HAS_AVX2_PATH
/* Decodes a non-empty run of whole varints into `out` and returns how many there were. Returns 0,
 * leaving the run to the portable decoder, if one is longer than four bytes. */
uint32_t pl_decode_packed_avx2(pl_str run, pl_ref *out);
#endif

#endif
