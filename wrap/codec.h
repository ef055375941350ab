/* What the decompressors have in common. */
#ifndef PL_WRAP_CODEC_H
#define PL_WRAP_CODEC_H

#include "wrap/source.h"

typedef struct pl_decompressed {
    pl_stream_state state;
    pl_str content;    /* as far as it decodes; nothing if it is too large */
    pl_seams seams;    /* in the content */
    uint64_t consumed; /* input bytes up to the stream's end, or to the fault */
    uint64_t produced; /* output bytes up to there */
    uint64_t rest;     /* input bytes after that */
} pl_decompressed;

/* The libraries' working state, made on first use and kept between inputs. All zeros is empty.
 * It serves one source at a time. */
typedef struct pl_codecs {
    struct libdeflate_decompressor *inflater;
    struct libdeflate_compressor *deflater;
    struct ZSTD_DCtx_s *zstd;
    struct ZSTD_CCtx_s *zstd_compressor;
    struct LZ4F_dctx_s *lz4;
} pl_codecs;

void pl_codecs_release(pl_codecs *codecs);

/* One kind of compression. */
typedef struct pl_wrapper {
    const char *name;
    bool (*recognises)(pl_str bytes);
    /* Makes `source` the content of every member or frame of source->inner. */
    void (*open)(pl_source *source, pl_codecs *codecs);
    /* The quick way, for a sound input that declares a credible size; otherwise false. It may
     * be NULL. */
    bool (*unwrap_at_once)(pl_codecs *codecs, pl_arena *arena, pl_str input, size_t limit,
                           pl_str *content);
    pl_str (*wrap)(pl_codecs *codecs, pl_arena *arena, pl_str content);
} pl_wrapper;

extern const pl_wrapper pl_gzip;
extern const pl_wrapper pl_zstd;
extern const pl_wrapper pl_lz4;
/* It has no magic number, and what it recognises may well be protobuf. */
extern const pl_wrapper pl_zlib;
/* It recognises nothing, and is read only where a header declares it. */
extern const pl_wrapper pl_raw_deflate;

/* The one whose magic number starts `bytes`, or NULL. */
const pl_wrapper *pl_wrapper_of(pl_str bytes);

enum {
    PL_LONGEST_STREAM_HEADER = 10,
};

/* The offset of the first stream whose header is too exact to be chance; else the size of `bytes`.
 */
size_t pl_find_stream(pl_str bytes);

/* NULL if `name` is no compression's. */
const pl_wrapper *pl_wrapper_named(const char *name);

/* A source of what `inner` unpacks to. */
pl_source *pl_open_unwrapped(const pl_wrapper *wrapper, pl_codecs *codecs, pl_source *inner,
                             pl_arena *arena);

/* Makes such a source, which has ended, that of the next stream. It keeps its memory. */
void pl_reopen_unwrapped(pl_source *source, const pl_wrapper *wrapper, pl_codecs *codecs);

/* How such a source has ended. It reads whatever follows the stream, to count it. */
pl_decompressed pl_close_unwrapped(pl_source *source);

/* Unpacks all of `input`, up to `limit` bytes, into `arena`. It clears `scratch`. */
pl_decompressed pl_unwrap(const pl_wrapper *wrapper, pl_codecs *codecs, pl_str input, size_t limit,
                          pl_arena *arena, pl_arena *scratch);

/* A size that a header declares is believed only up to 64 times the input's own. Otherwise the
 * stream is first measured through a small window, so that a bomb is refused without the memory
 * that it asks for. */
static inline bool pl_is_credible(uint64_t declared, pl_str input, size_t limit)
{
    return declared <= limit && declared / 64 <= input.size;
}

enum {
    PL_GZIP_FLAGS = 3, /* their offset */
    PL_GZIP_RESERVED_FLAGS = 0xe0,
};

/* The size of the name or the comment in the header of a gzip stream, whichever is longer. */
size_t pl_longest_gzip_text(pl_str bytes);

#endif
