/* Lines that a tool has printed before a compressed profile, as kubectl, ssh and script do. */
#include "wrap/codec.h"
#include "wrap/envelope.h"
#include "wrap/lines.h"

enum {
    LONGEST_PREAMBLE = 64 << 10,
};

static pl_parcels skip_lines(const pl_parcel *outer, pl_arena *arena)
{
    pl_str head = pl_str_head(outer->bytes, LONGEST_PREAMBLE);
    size_t size = 0;
    while (size < head.size && pl_is_text_byte(head.data[size]))
        size++;
    /* zstd's magic number starts like text. */
    size_t start = pl_find_stream(pl_str_head(head, size + PL_LONGEST_STREAM_HEADER));
    bool is_only_mark = pl_str_is(pl_str_head(head, start), "\xef\xbb\xbf"); /* of text mode */
    if (start == 0 || start > size || start == head.size || is_only_mark)
        return (pl_parcels){0};
    return pl_one_parcel((pl_parcel){.bytes = pl_str_skip(outer->bytes, start)}, arena);
}

const pl_envelope pl_preamble = {"preamble", true, skip_lines};
