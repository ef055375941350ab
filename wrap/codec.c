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

/* RFC 1952: the method, flags without the reserved ones, the time, the level and the system. */
static bool is_gzip_header(pl_str bytes)
{
    const uint8_t *at = bytes.data;
    return bytes.size >= PL_LONGEST_STREAM_HEADER && at[1] == 0x8b && at[2] == 8 && at[3] < 0x20 &&
           (at[8] == 0 || at[8] == 2 || at[8] == 4) && (at[9] < 20 || at[9] == 0xff);
}

size_t pl_find_stream(pl_str bytes)
{
    for (size_t at = 0; at < bytes.size; at++) {
        uint8_t first = bytes.data[at];
        if ((first == 0x1f && is_gzip_header(pl_str_skip(bytes, at))) ||
            (first == 0x28 && pl_zstd.recognises(pl_str_skip(bytes, at))) ||
            (first == 0x04 && pl_lz4.recognises(pl_str_skip(bytes, at))))
            return at;
    }
    return bytes.size;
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

void pl_reopen_unwrapped(pl_source *source, const pl_wrapper *wrapper, pl_codecs *codecs)
{
    source->has_ended = false;
    source->state = PL_STREAM_WHOLE;
    wrapper->open(source, codecs);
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

static pl_decompressed measure(const pl_wrapper *wrapper, pl_codecs *codecs, pl_str input,
                               size_t limit, pl_arena *scratch)
{
    pl_source inner = pl_memory_source(input);
    pl_source *source = pl_open_unwrapped(wrapper, codecs, &inner, scratch);
    while (source->position <= limit && pl_fill(source, 1))
        pl_consume(source, source->window.size);
    pl_decompressed result = pl_close_unwrapped(source);
    if (result.produced > limit)
        result.state = PL_STREAM_TOO_LARGE;
    return result;
}

pl_decompressed pl_unwrap(const pl_wrapper *wrapper, pl_codecs *codecs, pl_str input, size_t limit,
                          pl_arena *arena, pl_arena *scratch)
{
    pl_str content;
    if (wrapper->unwrap_at_once && wrapper->unwrap_at_once(codecs, arena, input, limit, &content))
        return (pl_decompressed){.content = content};

    pl_decompressed result = measure(wrapper, codecs, input, limit, scratch);
    if (result.state != PL_STREAM_TOO_LARGE) {
        pl_source inner = pl_memory_source(input);
        pl_source *source = pl_open_unwrapped(wrapper, codecs, &inner, scratch);
        pl_seams seams = {0};
        source->seams = &seams;
        source->capacity = (size_t)result.produced + 1;
        source->window.data = source->storage = pl_alloc(arena, source->capacity, 1);
        pl_fill(source, (size_t)result.produced);
        result.content = source->window;
        result.seams =
            (pl_seams){pl_alloc_copy(arena, seams.items, seams.count, seams.count, sizeof(size_t)),
                       seams.count, seams.count};
    }
    pl_arena_clear(scratch);
    return result;
}
