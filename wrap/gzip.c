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

static bool is_gzip(pl_str bytes)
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

typedef struct inflater {
    z_stream stream;
    bool has_data_ended; /* in this member, so that only its trailer is to come */
} inflater;

/* Ends the source if that is what one call of inflate() means. */
static void judge(pl_source *source, inflater *z, int status)
{
    if (status == Z_STREAM_END) {
        pl_fill(source->inner, 2);
        z->has_data_ended = false;
        if (is_gzip(source->inner->window))
            inflateReset(&z->stream);
        else
            pl_end_source(source, source->inner->window.size > 0 ? PL_STREAM_TRAILING_BYTES
                                                                 : PL_STREAM_WHOLE);
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
        pl_end_source(source, z->has_data_ended ? PL_STREAM_BAD_CHECKSUM : PL_STREAM_CORRUPT);
    } else if (z->stream.data_type & BETWEEN_BLOCKS) {
        /* Ending a block is progress, though it may move no byte and so report Z_BUF_ERROR. */
        z->has_data_ended = z->stream.data_type & IN_LAST_BLOCK;
    } else if (status == Z_BUF_ERROR) {
        pl_end_source(source, z->has_data_ended ? PL_STREAM_NO_TRAILER : PL_STREAM_CUT);
    }
}

static size_t pull(pl_source *source, uint8_t *out, size_t room)
{
    inflater *z = source->context;
    pl_source *inner = source->inner;
    pl_fill(inner, 1);
    uInt offered = (uInt)PL_MIN(inner->window.size, UINT_MAX);
    z->stream.next_in = inner->window.data;
    z->stream.avail_in = offered;
    z->stream.next_out = out;
    z->stream.avail_out = (uInt)PL_MIN(room, UINT_MAX);
    int status = inflate(&z->stream, Z_BLOCK);
    size_t produced = (size_t)(z->stream.next_out - out);
    pl_consume(inner, offered - z->stream.avail_in);
    judge(source, z, status);
    return produced;
}

static void open_stream(pl_source *source, pl_codecs *codecs)
{
    (void)codecs;
    inflater *z = PL_NEW(source->arena, inflater, 1);
    z->stream = (z_stream){.zalloc = allocate, .zfree = keep, .opaque = source->arena};
    if (inflateInit2(&z->stream, GZIP_WRAPPER + MAX_WBITS) != Z_OK)
        pl_pool_fail(source->arena->pool, PL_OUT_OF_MEMORY);
    source->context = z;
    source->pull = pull;
}

static pl_str deflate_one_member(pl_codecs *codecs, pl_arena *arena, pl_str content)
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

const pl_wrapper pl_gzip = {"gzip", is_gzip, open_stream, inflate_one_member, deflate_one_member};
