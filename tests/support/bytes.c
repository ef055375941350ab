#include "support/bytes.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#define ZLIB_CONST
#include <lz4frame.h>
#include <zlib.h>
#include <zstd.h>

enum {
    GZIP_WINDOW = 16 + MAX_WBITS,
    CHUNK = 1 << 14,
};

bytes bytes_of(const char *text)
{
    return (bytes){(const uint8_t *)text, strlen(text)};
}

bytes slice(bytes whole, size_t start, size_t end)
{
    EXPECT(start <= end && end <= whole.size, "%zu..%zu is not within %zu bytes", start, end,
           whole.size);
    return (bytes){whole.data + start, end - start};
}

bytes join(bytes first, bytes second)
{
    builder out = {0};
    put(&out, first);
    put(&out, second);
    return built(&out);
}

bytes with_byte(bytes original, size_t at, uint8_t value)
{
    builder out = {0};
    put(&out, original);
    out.data[at] = value;
    return built(&out);
}

bool same_bytes(bytes a, bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

bytes exact_copy(bytes original)
{
    if (original.size == 0)
        return (bytes){0};
    uint8_t *copy = release_with_scope(malloc(original.size), free);
    return (bytes){memcpy(copy, original.data, original.size), original.size};
}

void put(builder *out, bytes more)
{
    if (!out->data || out->size + more.size >= out->capacity) {
        out->capacity = 2 * out->size + more.size + 32;
        uint8_t *larger = NEW(uint8_t, out->capacity);
        if (out->data)
            memcpy(larger, out->data, out->size);
        out->data = larger;
    }
    if (more.size > 0)
        memcpy(out->data + out->size, more.data, more.size);
    out->size += more.size;
}

void put_byte(builder *out, uint8_t byte)
{
    put(out, (bytes){&byte, 1});
}

void put_text(builder *out, const char *text)
{
    put(out, bytes_of(text));
}

void put_varint(builder *out, uint64_t number, size_t least_size)
{
    for (size_t size = 1; number >= 0x80 || size < least_size; size++, number >>= 7)
        put_byte(out, (uint8_t)(number | 0x80));
    put_byte(out, (uint8_t)number);
}

bytes built(const builder *out)
{
    return (bytes){(const uint8_t *)built_text(out), out->size};
}

const char *built_text(const builder *out)
{
    return out->data ? (const char *)out->data : "";
}

static bytes deflated(bytes content, int window)
{
    z_stream stream = {.next_in = content.data, .avail_in = (uInt)content.size};
    assert_int_equal(deflateInit2(&stream, 6, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY), Z_OK);
    stream.avail_out = (uInt)deflateBound(&stream, content.size);
    uint8_t *output = NEW(uint8_t, stream.avail_out);
    stream.next_out = output;
    int status = deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    assert_int_equal(status, Z_STREAM_END);
    return (bytes){output, stream.total_out};
}

bytes gzip(bytes content)
{
    return deflated(content, GZIP_WINDOW);
}

bytes zlib(bytes content)
{
    return deflated(content, MAX_WBITS);
}

bytes raw_deflate(bytes content)
{
    return deflated(content, -MAX_WBITS);
}

bytes lz4(bytes content)
{
    const LZ4F_preferences_t checked = {.frameInfo.contentChecksumFlag =
                                            LZ4F_contentChecksumEnabled};
    size_t room = LZ4F_compressFrameBound(content.size, &checked);
    uint8_t *output = NEW(uint8_t, room);
    size_t size = LZ4F_compressFrame(output, room, content.data, content.size, &checked);
    assert_false(LZ4F_isError(size));
    return (bytes){output, size};
}

bytes zstd(bytes content, bool declare_size)
{
    size_t room = ZSTD_compressBound(content.size);
    uint8_t *output = NEW(uint8_t, room);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_contentSizeFlag, declare_size);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t size = ZSTD_compress2(context, output, room, content.data, content.size);
    ZSTD_freeCCtx(context);
    assert_false(ZSTD_isError(size));
    return (bytes){output, size};
}

bytes unzstd(bytes input)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    ZSTD_inBuffer in = {input.data, input.size, 0};
    builder out = {0};
    size_t status;
    do {
        uint8_t chunk[CHUNK];
        ZSTD_outBuffer room = {chunk, sizeof chunk, 0};
        status = ZSTD_decompressStream(context, &room, &in);
        put(&out, (bytes){chunk, room.pos});
    } while (!ZSTD_isError(status) && (status != 0 || in.pos < in.size));
    ZSTD_freeDCtx(context);
    EXPECT(status == 0, "the bytes are not zstd: %s", ZSTD_getErrorName(status));
    return built(&out);
}

bytes gunzip(bytes input)
{
    if (input.size < 2 || input.data[0] != 0x1f || input.data[1] != 0x8b)
        return input;

    z_stream stream = {.next_in = input.data, .avail_in = (uInt)input.size};
    assert_int_equal(inflateInit2(&stream, GZIP_WINDOW), Z_OK);
    builder out = {0};
    int status = Z_OK;
    while (status == Z_OK) {
        uint8_t chunk[CHUNK];
        stream.next_out = chunk;
        stream.avail_out = sizeof chunk;
        status = inflate(&stream, Z_NO_FLUSH);
        put(&out, (bytes){chunk, sizeof chunk - stream.avail_out});
        if (status == Z_STREAM_END && stream.avail_in > 0)
            status = inflateReset(&stream);
    }
    inflateEnd(&stream);
    EXPECT(status == Z_STREAM_END, "zlib refuses the stream with status %d", status);
    return built(&out);
}

bytes read_to_end(int descriptor)
{
    builder out = {0};
    uint8_t chunk[CHUNK];
    ssize_t size;
    while ((size = read(descriptor, chunk, sizeof chunk)) > 0)
        put(&out, (bytes){chunk, (size_t)size});
    close(descriptor);
    EXPECT(size == 0, "a read failed");
    return built(&out);
}

bytes read_file(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    EXPECT(descriptor >= 0, "cannot open %s", path);
    return read_to_end(descriptor);
}
