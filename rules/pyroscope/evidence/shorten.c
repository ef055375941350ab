#include "rules/pyroscope/evidence/shorten.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "base/hash.h"

enum {
    MARK_SIZE = 10,
};

pl_str pl_shorten(pl_str text, size_t most, pl_arena *arena)
{
    if (text.size <= most)
        return text;
    size_t room = most - PL_MIN(most, MARK_SIZE);
    size_t head = room / 2;
    size_t tail = text.size - (room - head);
    while (head > 0 && pl_is_inside_character(text, head))
        head--;
    while (pl_is_inside_character(text, tail))
        tail++;

    /* Byte by byte, since the output must be the same on every machine. */
    uint64_t checksum = 1;
    for (size_t i = 0; i < text.size; i++)
        checksum = pl_hash_number(checksum, text.data[i]);

    pl_buffer out = {.arena = arena};
    pl_append(&out, pl_str_head(text, head));
    pl_append_format(&out, "~%08" PRIx32 "~", (uint32_t)checksum);
    pl_append(&out, pl_str_skip(text, tail));
    return pl_str_head(pl_buffer_bytes(&out), most);
}
