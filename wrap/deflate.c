/* Deflate: in gzip, in zlib's format, and raw. libdeflate takes the usual file, one sound gzip
 * member. zlib, which can say where and why a stream fails, takes everything else. */
#include <libdeflate.h>
#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

#include "wrap/codec.h"

enum {
    SHORTEST_MEMBER = 18,
    CHECKSUM_SIZE = 4,
    GZIP_WRAPPER = 16, /* added to zlib's window bits */
    /* Bits of z_stream.data_type after inflate(Z_BLOCK). */
    IN_LAST_BLOCK = 64,
    BETWEEN_BLOCKS = 128,
    DEFLATE_LEVEL = 1,
    HEADER_SIZE = 10,
    HAS_HEADER_CHECKSUM = 2,
    HAS_EXTRA = 4,
    HAS_NAME = 8,
    HAS_COMMENT = 16,
};

static bool is_gzip(pl_str bytes)
{
    return pl_str_starts_with(bytes, "\x1f\x8b");
}

size_t pl_longest_gzip_text(pl_str bytes)
{
    if (bytes.size < SHORTEST_MEMBER)
        return 0;
    unsigned flags = bytes.data[PL_GZIP_FLAGS];
    size_t at = HEADER_SIZE;
    if (flags & HAS_EXTRA)
        at += 2 + (bytes.data[at] | (size_t)bytes.data[at + 1] << 8);
    size_t longest = 0;
    for (unsigned text = HAS_NAME; text <= HAS_COMMENT && at < bytes.size; text <<= 1) {
        if (!(flags & text))
            continue;
        size_t size = strnlen((const char *)bytes.data + at, bytes.size - at);
        longest = PL_MAX(longest, size);
        at += size + 1;
    }
    return longest;
}

/* RFC 1950: the method 8, a window of at most 32 KiB, no dictionary, and a multiple of 31. */
static bool is_zlib(pl_str bytes)
{
    return bytes.size >= 2 && (bytes.data[0] & 0x8f) == 0x08 && !(bytes.data[1] & 0x20) &&
           (bytes.data[0] << 8 | bytes.data[1]) % 31 == 0;
}

static bool is_never(pl_str bytes)
{
    (void)bytes;
    return false;
}

static bool inflate_one_member(pl_codecs *codecs, pl_arena *arena, pl_str input, size_t limit,
                               pl_str *content)
{
    /* libdeflate does not verify the checksum of a header. */
    if (input.size < SHORTEST_MEMBER || (input.data[PL_GZIP_FLAGS] & HAS_HEADER_CHECKSUM))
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
    bool (*is_member)(pl_str bytes);
    bool has_data_ended;    /* in this member, so that only its trailer is to come */
    uint64_t trailer_start; /* once it has */
} inflater;

static void end_member(pl_source *source, inflater *z, size_t produced)
{
    pl_fill(source->inner, 2);
    z->has_data_ended = false;
    if (z->is_member(source->inner->window)) {
        pl_mark_seam(source, produced);
        inflateReset(&z->stream);
    } else {
        pl_end_source(source,
                      source->inner->window.size > 0 ? PL_STREAM_TRAILING_BYTES : PL_STREAM_WHOLE);
    }
}

/* zlib reads gzip's length only after a checksum that matches. */
static pl_stream_state state_of_error(pl_source *inner, const inflater *z)
{
    if (!z->has_data_ended)
        return PL_STREAM_CORRUPT;
    bool has_checksum_passed = inner->position > z->trailer_start + CHECKSUM_SIZE;
    return has_checksum_passed && !pl_fill(inner, 1) ? PL_STREAM_BAD_LENGTH
                                                     : PL_STREAM_BAD_CHECKSUM;
}

/* Ends the source if that is what one call of inflate() means. */
static void judge(pl_source *source, inflater *z, int status, size_t produced)
{
    if (status == Z_STREAM_END) {
        end_member(source, z, produced);
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
        pl_end_source(source, state_of_error(source->inner, z));
    } else if (z->stream.data_type & BETWEEN_BLOCKS) {
        /* Ending a block is progress, though it may move no byte and so report Z_BUF_ERROR. */
        z->has_data_ended = z->stream.data_type & IN_LAST_BLOCK;
        z->trailer_start = source->inner->position;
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
    judge(source, z, status, produced);
    return produced;
}

static void open_stream(pl_source *source, int window_bits, bool (*is_member)(pl_str bytes))
{
    inflater *z = source->inflater;
    if (z) {
        inflateReset2(&z->stream, window_bits);
    } else {
        z = source->inflater = PL_NEW(source->arena, inflater, 1);
        z->stream = (z_stream){.zalloc = allocate, .zfree = keep, .opaque = source->arena};
        if (inflateInit2(&z->stream, window_bits) != Z_OK)
            pl_pool_fail(source->arena->pool, PL_OUT_OF_MEMORY);
    }
    z->is_member = is_member;
    z->has_data_ended = false;
    source->context = z;
    source->pull = pull;
}

static void open_gzip(pl_source *source, pl_codecs *codecs)
{
    (void)codecs;
    open_stream(source, GZIP_WRAPPER + MAX_WBITS, is_gzip);
}

static void open_zlib(pl_source *source, pl_codecs *codecs)
{
    (void)codecs;
    open_stream(source, MAX_WBITS, is_zlib);
}

static void open_raw(pl_source *source, pl_codecs *codecs)
{
    (void)codecs;
    open_stream(source, -MAX_WBITS, is_never);
}

typedef size_t compressor(struct libdeflate_compressor *deflater, const void *content, size_t size,
                          void *output, size_t room);

static pl_str deflate_with(compressor *run, pl_codecs *codecs, pl_arena *arena, pl_str content)
{
    if (!codecs->deflater)
        codecs->deflater = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    if (!codecs->deflater)
        pl_pool_fail(arena->pool, PL_OUT_OF_MEMORY);

    /* gzip has the longest header and trailer. */
    size_t room = libdeflate_gzip_compress_bound(codecs->deflater, content.size);
    uint8_t *output = pl_alloc(arena, room, 1);
    size_t size = run(codecs->deflater, content.data, content.size, output, room);
    assert(size > 0);
    return (pl_str){output, size};
}

static pl_str wrap_in_gzip(pl_codecs *codecs, pl_arena *arena, pl_str content)
{
    return deflate_with(libdeflate_gzip_compress, codecs, arena, content);
}

static pl_str wrap_in_zlib(pl_codecs *codecs, pl_arena *arena, pl_str content)
{
    return deflate_with(libdeflate_zlib_compress, codecs, arena, content);
}

const pl_wrapper pl_gzip = {"gzip", is_gzip, open_gzip, inflate_one_member, wrap_in_gzip};
const pl_wrapper pl_zlib = {"zlib", is_zlib, open_zlib, NULL, wrap_in_zlib};
/* Without its header a raw stream could not be read again, so it is written in zlib's format. */
const pl_wrapper pl_raw_deflate = {"deflate", is_never, open_raw, NULL, wrap_in_zlib};
