/* HTTP's chunked transfer coding. */
#include "base/base64.h"
#include "wrap/envelope.h"
#include "wrap/lines.h"

enum {
    MOST_DIGITS = 12,
};

typedef enum ending {
    MALFORMED,
    CUT,
    WHOLE,
} ending;

/* Takes a chunk's first line off `rest`. */
static ending take_size(pl_str *rest, uint64_t *size)
{
    size_t digits = 0;
    for (*size = 0;
         digits < PL_MIN(rest->size, MOST_DIGITS) && pl_hex_digit(rest->data[digits]) >= 0;)
        *size = *size << 4 | (uint64_t)pl_hex_digit(rest->data[digits++]);
    pl_str after = pl_str_skip(*rest, digits);
    if (after.size == 0)
        return CUT;
    if (digits == 0 || (after.data[0] != ';' && !pl_is_space(after.data[0])))
        return MALFORMED;

    pl_str line;
    if (!pl_take_line(&after, &line))
        return CUT;
    *rest = after;
    return line.size == 0 || pl_skip_space(line).data[0] == ';' ? WHOLE : MALFORMED;
}

/* Takes the chunks and the trailer off `rest`, and appends the data to `out` unless that is NULL.
 */
static ending take_chunks(pl_str *rest, pl_buffer *out)
{
    for (;;) {
        uint64_t size;
        ending line = take_size(rest, &size);
        if (line != WHOLE)
            return line;
        pl_str ignored;
        if (size == 0) {
            if (!pl_take_headers(rest, &ignored))
                *rest = pl_str_skip(*rest, rest->size);
            return WHOLE;
        }

        pl_str data = pl_str_head(*rest, (size_t)PL_MIN(size, SIZE_MAX));
        if (out)
            pl_append(out, data);
        *rest = pl_str_skip(*rest, data.size);
        if (pl_skip_space(pl_str_head(*rest, 2)).size > 0 && rest->data[0] != '\n')
            return MALFORMED;
        if (!pl_take_line(rest, &ignored))
            return CUT;
    }
}

size_t pl_chunked_size(pl_str bytes)
{
    pl_str rest = bytes;
    return take_chunks(&rest, NULL) == WHOLE ? bytes.size - rest.size : 0;
}

/* Without a header that declares them, only chunks that are all there count. */
static pl_parcels open_chunks(const pl_parcel *outer, pl_arena *arena)
{
    pl_str rest = outer->bytes;
    ending end = take_chunks(&rest, NULL);
    bool is_chunked = end == WHOLE
                          ? pl_skip_space(rest).size == 0
                          : end == CUT && outer->is_chunked && rest.size < outer->bytes.size;
    if (!is_chunked)
        return (pl_parcels){0};

    pl_buffer data = {.arena = arena};
    pl_buffer_reserve(&data, outer->bytes.size);
    rest = outer->bytes;
    take_chunks(&rest, &data);
    return pl_one_parcel(
        (pl_parcel){.bytes = pl_buffer_bytes(&data),
                    .head = outer->head,
                    .cut = end == CUT ? "the body ends before its last chunk" : NULL,
                    .encoding = outer->encoding},
        arena);
}

const pl_envelope pl_chunked = {"chunked", false, open_chunks};
