/* LZ4's frame format. */
#include <lz4frame.h>

#include "wrap/codec.h"

enum {
    MAGIC_SIZE = 4,
};

static bool is_lz4(pl_str bytes)
{
    return pl_str_starts_with(bytes, "\x04\x22\x4d\x18");
}

/* The error codes themselves are not part of the library's stable interface. */
static pl_stream_state state_of_error(pl_arena *arena, size_t error)
{
    const char *name = LZ4F_getErrorName(error);
    if (strstr(name, "allocation"))
        pl_pool_fail(arena->pool, PL_OUT_OF_MEMORY);
    return strstr(name, "contentChecksum") ? PL_STREAM_BAD_CHECKSUM : PL_STREAM_CORRUPT;
}

static size_t pull(pl_source *source, uint8_t *out, size_t room)
{
    pl_source *inner = source->inner;
    bool has_input = pl_fill(inner, 1);
    size_t taken = inner->window.size;
    size_t produced = room;
    size_t pending =
        LZ4F_decompress(source->context, out, &produced, inner->window.data, &taken, NULL);
    if (LZ4F_isError(pending)) {
        pl_end_source(source, state_of_error(source->arena, pending));
        return 0;
    }
    pl_consume(inner, taken);

    if (pending == 0) {
        pl_fill(inner, MAGIC_SIZE);
        if (is_lz4(inner->window))
            pl_mark_seam(source, produced);
        else
            pl_end_source(source,
                          inner->window.size > 0 ? PL_STREAM_TRAILING_BYTES : PL_STREAM_WHOLE);
    } else if (!has_input && produced == 0) {
        pl_end_source(source, PL_STREAM_CUT);
    }
    return produced;
}

/* A context that has stopped inside a frame keeps that frame's declared size through a reset, in
 * releases up to 1.9.4, so each stream gets a new one. */
static void open_stream(pl_source *source, pl_codecs *codecs)
{
    LZ4F_freeDecompressionContext(codecs->lz4);
    codecs->lz4 = NULL;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&codecs->lz4, LZ4F_VERSION)))
        pl_pool_fail(source->arena->pool, PL_OUT_OF_MEMORY);
    source->context = codecs->lz4;
    source->pull = pull;
}

static pl_str compress_one_frame(pl_codecs *codecs, pl_arena *arena, pl_str content)
{
    (void)codecs;
    const LZ4F_preferences_t checked = {.frameInfo.contentChecksumFlag =
                                            LZ4F_contentChecksumEnabled};
    size_t room = LZ4F_compressFrameBound(content.size, &checked);
    uint8_t *output = pl_alloc(arena, room, 1);
    size_t size = LZ4F_compressFrame(output, room, content.data, content.size, &checked);
    if (LZ4F_isError(size))
        pl_pool_fail(arena->pool, PL_OUT_OF_MEMORY);
    return (pl_str){output, size};
}

const pl_wrapper pl_lz4 = {"lz4", is_lz4, open_stream, NULL, compress_one_frame};
