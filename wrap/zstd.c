#include <zstd.h>
#include <zstd_errors.h>

#include "wrap/codec.h"

enum {
    MAGIC_SIZE = 4,
};

static bool is_zstd(pl_str bytes)
{
    /* Parallel compressors start with a skippable frame, whose first byte is 0x50 to 0x5f. */
    return pl_str_starts_with(bytes, "\x28\xb5\x2f\xfd") ||
           (bytes.size >= MAGIC_SIZE && bytes.data[0] >> 4 == 5 &&
            memcmp(bytes.data + 1, "\x2a\x4d\x18", 3) == 0);
}

static pl_stream_state state_of_error(pl_arena *arena, size_t error)
{
    switch (ZSTD_getErrorCode(error)) {
    case ZSTD_error_memory_allocation:
        pl_pool_fail(arena->pool, PL_OUT_OF_MEMORY);
    case ZSTD_error_checksum_wrong:
        return PL_STREAM_BAD_CHECKSUM;
    case ZSTD_error_frameParameter_windowTooLarge:
        return PL_STREAM_TOO_LARGE;
    default:
        return PL_STREAM_CORRUPT;
    }
}

static size_t pull(pl_source *source, uint8_t *out, size_t room)
{
    pl_source *inner = source->inner;
    bool has_input = pl_fill(inner, 1);
    ZSTD_inBuffer from = {inner->window.data, inner->window.size, 0};
    ZSTD_outBuffer to = {.size = room};
    to.dst = out;
    size_t pending = ZSTD_decompressStream(source->context, &to, &from);
    pl_consume(inner, from.pos);

    if (ZSTD_isError(pending)) {
        pl_end_source(source, state_of_error(source->arena, pending));
    } else if (pending == 0) {
        pl_fill(inner, MAGIC_SIZE);
        if (is_zstd(inner->window))
            pl_mark_seam(source, to.pos);
        else
            pl_end_source(source,
                          inner->window.size > 0 ? PL_STREAM_TRAILING_BYTES : PL_STREAM_WHOLE);
    } else if (!has_input && to.pos == 0) {
        pl_end_source(source, PL_STREAM_CUT);
    }
    return to.pos;
}

static ZSTD_DCtx *ready(ZSTD_DCtx **context, pl_arena *arena)
{
    if (!*context)
        *context = ZSTD_createDCtx();
    if (!*context)
        pl_pool_fail(arena->pool, PL_OUT_OF_MEMORY);
    ZSTD_DCtx_reset(*context, ZSTD_reset_session_only);
    return *context;
}

static void open_stream(pl_source *source, pl_codecs *codecs)
{
    source->context = ready(&codecs->zstd, source->arena);
    source->pull = pull;
}

static bool decompress_one_frame(pl_codecs *codecs, pl_arena *arena, pl_str input, size_t limit,
                                 pl_str *content)
{
    unsigned long long declared = ZSTD_getFrameContentSize(input.data, input.size);
    if (declared >= ZSTD_CONTENTSIZE_ERROR || !pl_is_credible(declared, input, limit) ||
        ZSTD_findFrameCompressedSize(input.data, input.size) != input.size)
        return false;
    uint8_t *output = pl_alloc(arena, (size_t)declared, 1);
    *content = (pl_str){output, (size_t)declared};
    return ZSTD_decompressDCtx(ready(&codecs->zstd, arena), output, content->size, input.data,
                               input.size) == declared;
}

static pl_str compress_one_frame(pl_codecs *codecs, pl_arena *arena, pl_str content)
{
    if (!codecs->zstd_compressor)
        codecs->zstd_compressor = ZSTD_createCCtx();
    size_t room = ZSTD_compressBound(content.size);
    uint8_t *output = pl_alloc(arena, room, 1);
    size_t size = codecs->zstd_compressor
                      ? ZSTD_compressCCtx(codecs->zstd_compressor, output, room, content.data,
                                          content.size, ZSTD_CLEVEL_DEFAULT)
                      : 0;
    if (size == 0 || ZSTD_isError(size))
        pl_pool_fail(arena->pool, PL_OUT_OF_MEMORY);
    return (pl_str){output, size};
}

const pl_wrapper pl_zstd = {"zstd", is_zstd, open_stream, decompress_one_frame, compress_one_frame};
