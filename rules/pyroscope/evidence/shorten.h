/* Making a text fit a limit. */
#ifndef PL_RULES_PYROSCOPE_EVIDENCE_SHORTEN_H
#define PL_RULES_PYROSCOPE_EVIDENCE_SHORTEN_H

#include "base/arena.h"

/* At most `most` bytes of valid UTF-8: the start and end of a longer text around a checksum of it,
 * such as "~1a2b3c4d~", so that texts which differed still do. */
pl_str pl_shorten(pl_str text, size_t most, pl_arena *arena);

static inline bool pl_is_inside_character(pl_str text, size_t offset)
{
    return offset < text.size && (text.data[offset] & 0xc0) == 0x80;
}

#endif
