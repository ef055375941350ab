#include <zstd.h>
#include <zstd_errors.h>

#include "wrap/codec.h"

bool pl_is_zstd(pl_str bytes)
{
    /* Parallel compressors start with a skippable frame, whose first byte is 0x50 to 0x5f. */
    return pl_str_starts_with(bytes, "\x28\xb5\x2f\xfd") ||
           (bytes.size >= 4 && bytes.data[0] >> 4 == 5 &&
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

/* Decodes every frame into a small window, to learn the size and whether the stream is sound. */
static pl_decompressed measure(ZSTD_DCtx *context, pl_arena *arena, pl_str input, size_t limit)
{
    pl_decompressed result = {0};
    ZSTD_inBuffer in = {input.data, input.size, 0};
    void *window = pl_alloc(arena, PL_MEASURING_WINDOW, 1);
    ZSTD_DCtx_reset(context, ZSTD_reset_session_only);

    for (;;) {
        ZSTD_outBuffer out = {window, PL_MEASURING_WINDOW, 0};
        size_t pending = ZSTD_decompressStream(context, &out, &in);
        result.consumed = in.pos;
        result.produced += out.pos;
        pl_str rest = {input.data + in.pos, input.size - in.pos};

        if (ZSTD_isError(pending))
            result.state = state_of_error(arena, pending);
        else if (result.produced > limit)
            result.state = PL_STREAM_TOO_LARGE;
        else if (pending == 0 && !pl_is_zstd(rest))
            result.state = rest.size == 0 ? PL_STREAM_WHOLE : PL_STREAM_TRAILING_BYTES;
        else if (rest.size == 0 && out.pos < out.size)
            result.state = PL_STREAM_CUT;
        else
            continue;
        return result;
    }
}

/* Completes `result`, if its input decodes to just the size that it gives. */
static bool decode(ZSTD_DCtx *context, pl_arena *arena, pl_str input, pl_decompressed *result)
{
    uint8_t *output = pl_alloc(arena, result->produced, 1);
    result->content = (pl_str){output, result->produced};
    return ZSTD_decompressDCtx(context, output, result->produced, input.data, result->consumed) ==
           result->produced;
}

pl_decompressed pl_unzstd(pl_codecs *codecs, pl_arena *arena, pl_str input, size_t limit)
{
    if (!codecs->zstd)
        codecs->zstd = ZSTD_createDCtx();
    if (!codecs->zstd)
        pl_pool_fail(arena->pool, PL_OUT_OF_MEMORY);

    unsigned long long declared = ZSTD_getFrameContentSize(input.data, input.size);
    if (declared < ZSTD_CONTENTSIZE_ERROR && pl_is_credible(declared, input, limit)) {
        pl_decompressed result = {.consumed = input.size, .produced = (size_t)declared};
        if (decode(codecs->zstd, arena, input, &result))
            return result;
    }

    pl_decompressed result = measure(codecs->zstd, arena, input, limit);
    if (pl_is_whole(result.state) && !decode(codecs->zstd, arena, input, &result))
        result.state = PL_STREAM_CORRUPT;
    return result;
}
