#include "wrap/codec.h"

#include <libdeflate.h>
#include <lz4frame.h>
#include <zstd.h>

void pl_codecs_release(pl_codecs *codecs)
{
    libdeflate_free_decompressor(codecs->inflater);
    libdeflate_free_compressor(codecs->deflater);
    ZSTD_freeDCtx(codecs->zstd);
    ZSTD_freeCCtx(codecs->zstd_compressor);
    LZ4F_freeDecompressionContext(codecs->lz4);
    *codecs = (pl_codecs){0};
}

const pl_wrapper *pl_wrapper_of(pl_str bytes)
{
    static const pl_wrapper *const with_magic[] = {&pl_gzip, &pl_zstd, &pl_lz4};
    for (size_t i = 0; i < PL_COUNT_OF(with_magic); i++)
        if (with_magic[i]->recognises(bytes))
            return with_magic[i];
    return NULL;
}

const pl_wrapper *pl_wrapper_named(const char *name)
{
    static const pl_wrapper *const all[] = {&pl_gzip, &pl_zstd, &pl_lz4, &pl_zlib, &pl_raw_deflate};
    for (size_t i = 0; i < PL_COUNT_OF(all); i++)
        if (strcmp(all[i]->name, name) == 0)
            return all[i];
    return NULL;
}

pl_source *pl_open_unwrapped(const pl_wrapper *wrapper, pl_codecs *codecs, pl_source *inner,
                             pl_arena *arena)
{
    pl_source *source = PL_NEW(arena, pl_source, 1);
    *source = (pl_source){.arena = arena, .inner = inner};
    wrapper->open(source, codecs);
    return source;
}

pl_decompressed pl_close_unwrapped(pl_source *source)
{
    pl_source *inner = source->inner;
    pl_decompressed result = {
        .state = source->state,
        .consumed = inner->position,
        .produced = source->position + source->window.size,
    };
    while (result.state == PL_STREAM_TRAILING_BYTES && pl_fill(inner, 1))
        pl_consume(inner, inner->window.size);
    result.rest = inner->position - result.consumed;
    return result;
}

pl_decompressed pl_unwrap(const pl_wrapper *wrapper, pl_codecs *codecs, pl_arena *arena,
                          pl_str input, size_t limit)
{
    pl_decompressed result = {0};
    if (wrapper->unwrap_at_once &&
        wrapper->unwrap_at_once(codecs, arena, input, limit, &result.content))
        return result;

    pl_source inner = pl_memory_source(input);
    pl_source *source = pl_open_unwrapped(wrapper, codecs, &inner, arena);
    while (source->position <= limit && pl_fill(source, 1))
        pl_consume(source, source->window.size);
    result = pl_close_unwrapped(source);
    if (result.produced > limit)
        result.state = PL_STREAM_TOO_LARGE;
    if (result.state == PL_STREAM_TOO_LARGE)
        return result;

    inner = pl_memory_source(input);
    source = pl_open_unwrapped(wrapper, codecs, &inner, arena);
    source->seams = &result.seams;
    pl_reserve_window(source, (size_t)result.produced + 1);
    pl_fill(source, (size_t)result.produced);
    source->seams = NULL;
    result.content = source->window;
    return result;
}
