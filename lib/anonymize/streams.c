/* Compressed streams. Each is packed anew, which loses the name, comment and time of its header,
 * and is then given the damage that it had. */
#include "lib/anonymize/rewriter.h"
#include "proto/peel/peeler.h"

enum {
    GZIP_HEADER_SIZE = 10,
    GZIP_HAS_NAME = 8,
    LONGEST_NAME_FOR_GO = 511,
    LARGEST_BLOCK = 0xffff,
};

#define BYTES(text) ((pl_str){(const uint8_t *)(text), sizeof(text) - 1})

static void put_little_endian(pl_buffer *out, uint64_t number, size_t size)
{
    uint8_t bytes[sizeof number];
    pl_write_fixed64(bytes, number);
    pl_append(out, (pl_str){bytes, size});
}

static pl_str header_of(const pl_wrapper *wrapper)
{
    if (wrapper == &pl_gzip)
        return BYTES("\x1f\x8b\x08\0\0\0\0\0\0\xff");
    if (wrapper == &pl_zstd)
        return BYTES("\x28\xb5\x2f\xfd\0\x58");
    if (wrapper == &pl_lz4)
        return BYTES("\x04\x22\x4d\x18\x60\x40\x82");
    return wrapper == &pl_zlib ? BYTES("\x78\x01") : BYTES("");
}

/* A stream that gives all of `content` and then breaks off. Only blocks that are stored as they are
 * can end at any byte. */
static void put_unfinished(pl_buffer *out, const pl_wrapper *wrapper, pl_str content,
                           bool is_corrupt)
{
    pl_append(out, header_of(wrapper));
    for (; content.size > 0; content = pl_str_skip(content, LARGEST_BLOCK)) {
        uint64_t size = PL_MIN(content.size, LARGEST_BLOCK);
        if (wrapper == &pl_zstd)
            put_little_endian(out, size << 3, 3);
        else if (wrapper == &pl_lz4)
            put_little_endian(out, size | UINT64_C(1) << 31, 4);
        else
            put_little_endian(out, size << 8 | (size ^ LARGEST_BLOCK) << 24, 5);
        pl_append(out, pl_str_head(content, LARGEST_BLOCK));
    }
    if (is_corrupt) /* a reserved type of block, or for LZ4 too large a one */
        pl_append(out, BYTES("\x07\x07\x07\x07\x07\x07\x07\x07"));
}

static void put_member(pl_rewriter *r, pl_buffer *out, const pl_wrapper *wrapper, pl_str content,
                       pl_stream_state state)
{
    size_t trailer = wrapper == &pl_gzip ? 8 : wrapper == &pl_zlib ? 4 : 0;
    bool is_whole = state <= PL_STREAM_TRAILING_BYTES;
    if (state == PL_STREAM_CUT || state == PL_STREAM_CORRUPT || (!is_whole && trailer == 0)) {
        put_unfinished(out, wrapper, content, state > PL_STREAM_CUT);
        return;
    }
    if (wrapper == &pl_raw_deflate) {
        put_unfinished(out, wrapper, content, false);
        pl_append(out, BYTES("\x03\0")); /* a last block, which is empty */
        return;
    }
    pl_append(out, wrapper->wrap(r->reader.codecs, r->arena, content));
    if (state == PL_STREAM_NO_TRAILER)
        out->size -= trailer;
    else if (!is_whole)
        out->data[out->size - (state == PL_STREAM_BAD_LENGTH ? 1 : trailer)] ^= 1;
}

/* Gives the gzip stream at `start` the faults that the header of `original` has. */
static void spoil_header(pl_rewriter *r, pl_buffer *out, size_t start, pl_str original)
{
    out->data[start + PL_GZIP_FLAGS] |= original.data[PL_GZIP_FLAGS] & PL_GZIP_RESERVED_FLAGS;
    if (pl_longest_gzip_text(original) <= LONGEST_NAME_FOR_GO)
        return;
    out->data[start + PL_GZIP_FLAGS] |= GZIP_HAS_NAME;
    size_t size = out->size - start - GZIP_HEADER_SIZE;
    out->size -= size;
    pl_str body = {pl_alloc_copy(r->arena, out->data + out->size, size, size, 1), size};
    pl_put_filler(r, out, LONGEST_NAME_FOR_GO + 1);
    pl_append(out, BYTES("\0"));
    pl_append(out, body);
}

static pl_decompressed unpack(pl_rewriter *r, const pl_wrapper *wrapper, pl_str bytes)
{
    if (wrapper == &pl_gzip && bytes.size > PL_GZIP_FLAGS &&
        (bytes.data[PL_GZIP_FLAGS] & PL_GZIP_RESERVED_FLAGS)) {
        uint8_t *copy = pl_alloc_copy(r->arena, bytes.data, bytes.size, bytes.size, 1);
        copy[PL_GZIP_FLAGS] &= (uint8_t)~PL_GZIP_RESERVED_FLAGS;
        bytes.data = copy;
    }
    return pl_unwrap(wrapper, r->reader.codecs, bytes, r->reader.limits.size, r->arena,
                     r->reader.scratch);
}

/* Returns what follows the stream. */
static pl_str rewrite_stream(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel,
                             const pl_wrapper *wrapper)
{
    pl_decompressed stream = unpack(r, wrapper, parcel->bytes);
    pl_peeler peeler = {&r->reader, .arena = r->arena, .room = r->reader.limits.size};
    size_t size = pl_size_before_restart(&peeler, parcel->bytes, stream);
    if (size > 0)
        stream = unpack(r, wrapper, pl_str_head(parcel->bytes, size));
    else
        size = stream.state == PL_STREAM_TRAILING_BYTES ? (size_t)stream.consumed : SIZE_MAX;
    if (stream.state == PL_STREAM_TOO_LARGE) {
        pl_give_up(r, "it is over a limit");
        return (pl_str){0};
    }
    bool was_garbled = r->is_garbled;
    r->is_garbled |= stream.state > PL_STREAM_CUT;
    pl_str content = pl_rewrite_content(r, &(pl_parcel){.bytes = stream.content,
                                                        .seams = stream.seams,
                                                        .is_sent = parcel->is_sent,
                                                        .head = parcel->head});
    r->is_garbled = was_garbled;

    if (r->stand_ins.are_chosen) {
        size_t start = out->size;
        size_t done = 0;
        for (size_t i = 0; i < stream.seams.count && content.size == stream.content.size; i++) {
            pl_str member = pl_str_skip(pl_str_head(content, stream.seams.items[i]), done);
            put_member(r, out, wrapper, member, PL_STREAM_WHOLE);
            done += member.size;
        }
        put_member(r, out, wrapper, pl_str_skip(content, done), stream.state);
        if (wrapper == &pl_gzip && parcel->bytes.size > PL_GZIP_FLAGS)
            spoil_header(r, out, start, parcel->bytes);
    }
    return pl_str_skip(parcel->bytes, size);
}

void pl_rewrite_streams(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel,
                        const pl_wrapper *wrapper)
{
    for (pl_parcel next = *parcel; wrapper && !r->refusal; wrapper = pl_wrapper_of(next.bytes)) {
        pl_str rest = rewrite_stream(r, out, &next, wrapper);
        size_t gap = pl_wrapper_of(rest) ? 0 : pl_find_stream(rest);
        pl_rewrite_parcel(r, out, &(pl_parcel){.bytes = pl_str_head(rest, gap)});
        next.bytes = pl_str_skip(rest, gap);
    }
}
