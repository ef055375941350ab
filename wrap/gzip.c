/* gzip. libdeflate takes the usual file, one sound member. zlib, which can say where and why a
 * stream fails, takes everything else. */
#include <libdeflate.h>
#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

#include "wrap/codec.h"

enum {
    SHORTEST_MEMBER = 18,
    GZIP_WRAPPER = 16, /* added to zlib's window bits */
    /* Bits of z_stream.data_type after inflate(Z_BLOCK). */
    IN_LAST_BLOCK = 64,
    BETWEEN_BLOCKS = 128,
    DEFLATE_LEVEL = 1,
};

bool pl_is_gzip(pl_str bytes)
{
    return pl_str_starts_with(bytes, "\x1f\x8b");
}

static bool inflate_one_member(pl_codecs *codecs, pl_arena *arena, pl_str input, size_t limit,
                               pl_str *content)
{
    if (input.size < SHORTEST_MEMBER)
        return false;
    const uint8_t *last = input.data + input.size - 4;
    size_t size = last[0] | (size_t)last[1] << 8 | (size_t)last[2] << 16 | (size_t)last[3] << 24;
    if (!pl_is_credible(size, input, limit))
        return false;

    if (!codecs->inflater)
        codecs->inflater = libdeflate_alloc_decompressor();
    if (!codecs->inflater)
        pl_pool_fail(arena->pool, PL_OUT_OF_MEMORY);

    uint8_t *output = pl_alloc(arena, size, 1);
    size_t consumed = 0;
    *content = (pl_str){output, size};
    return libdeflate_gzip_decompress_ex(codecs->inflater, input.data, input.size, output, size,
                                         &consumed, NULL) == LIBDEFLATE_SUCCESS &&
           consumed == input.size;
}

/* zlib works in the arena, so a stream needs no inflateEnd() and survives a failed allocation. */
static voidpf allocate(voidpf arena, uInt count, uInt size)
{
    return pl_alloc(arena, count, size);
}

static void keep(voidpf arena, voidpf object)
{
    (void)arena;
    (void)object;
}

/* Where the output goes. It starts over when full, which is how a stream is merely measured. */
typedef struct window {
    uint8_t *bytes;
    size_t size;
} window;

/* Inflates the member at result->consumed. */
static pl_stream_state inflate_member(z_stream *stream, pl_str input, window out, size_t limit,
                                      pl_decompressed *result)
{
    bool data_ended = false;
    for (;;) {
        size_t at = result->produced % out.size;
        stream->next_in = input.data + result->consumed;
        stream->avail_in = (uInt)PL_MIN(input.size - result->consumed, UINT_MAX);
        stream->next_out = out.bytes + at;
        stream->avail_out = (uInt)PL_MIN(out.size - at, UINT_MAX);
        int status = inflate(stream, Z_BLOCK);
        result->consumed = (size_t)(stream->next_in - input.data);
        result->produced += (size_t)(stream->next_out - (out.bytes + at));

        if (result->produced > limit)
            return PL_STREAM_TOO_LARGE;
        if (status == Z_STREAM_END)
            return PL_STREAM_WHOLE;
        if (status != Z_OK && status != Z_BUF_ERROR)
            return data_ended ? PL_STREAM_BAD_CHECKSUM : PL_STREAM_CORRUPT;
        /* Ending a block is progress, though it may move no byte and so report Z_BUF_ERROR. */
        if (stream->data_type & BETWEEN_BLOCKS)
            data_ended = stream->data_type & IN_LAST_BLOCK;
        else if (status == Z_BUF_ERROR)
            return data_ended ? PL_STREAM_NO_TRAILER : PL_STREAM_CUT;
    }
}

static pl_decompressed inflate_members(z_stream *stream, pl_str input, window out, size_t limit)
{
    pl_decompressed result = {0};
    pl_str rest;
    do {
        inflateReset(stream);
        result.state = inflate_member(stream, input, out, limit, &result);
        rest = (pl_str){input.data + result.consumed, input.size - result.consumed};
    } while (result.state == PL_STREAM_WHOLE && pl_is_gzip(rest));

    if (result.state == PL_STREAM_WHOLE && rest.size > 0)
        result.state = PL_STREAM_TRAILING_BYTES;
    return result;
}

pl_decompressed pl_gunzip(pl_codecs *codecs, pl_arena *arena, pl_str input, size_t limit)
{
    pl_str content;
    if (inflate_one_member(codecs, arena, input, limit, &content))
        return (pl_decompressed){PL_STREAM_WHOLE, content, input.size, content.size};

    z_stream stream = {.zalloc = allocate, .zfree = keep, .opaque = arena};
    if (inflateInit2(&stream, GZIP_WRAPPER + MAX_WBITS) != Z_OK)
        pl_pool_fail(arena->pool, PL_OUT_OF_MEMORY);

    window out = {pl_alloc(arena, PL_MEASURING_WINDOW, 1), PL_MEASURING_WINDOW};
    pl_decompressed result = inflate_members(&stream, input, out, limit);
    if (!pl_is_whole(result.state))
        return result;
    if (result.produced > out.size) {
        out = (window){pl_alloc(arena, result.produced, 1), result.produced};
        result = inflate_members(&stream, input, out, limit);
    }
    result.content = (pl_str){out.bytes, result.produced};
    return result;
}

pl_str pl_gzip(pl_codecs *codecs, pl_arena *arena, pl_str content)
{
    if (!codecs->deflater)
        codecs->deflater = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    if (!codecs->deflater)
        pl_pool_fail(arena->pool, PL_OUT_OF_MEMORY);

    size_t room = libdeflate_gzip_compress_bound(codecs->deflater, content.size);
    uint8_t *output = pl_alloc(arena, room, 1);
    size_t size =
        libdeflate_gzip_compress(codecs->deflater, content.data, content.size, output, room);
    assert(size > 0);
    return (pl_str){output, size};
}
