/* What the decompressors have in common. */
#ifndef PL_WRAP_CODEC_H
#define PL_WRAP_CODEC_H

#include "base/arena.h"

typedef enum pl_stream_state {
    PL_STREAM_WHOLE,
    PL_STREAM_TRAILING_BYTES, /* whole, but something else follows */
    PL_STREAM_NO_TRAILER,     /* whole, but cut within the checksum that follows the data */
    PL_STREAM_CUT,
    PL_STREAM_CORRUPT,
    PL_STREAM_BAD_CHECKSUM,
    PL_STREAM_TOO_LARGE,
} pl_stream_state;

typedef struct pl_decompressed {
    pl_stream_state state;
    pl_str content;  /* only where it is whole */
    size_t consumed; /* input bytes up to the stream's end, or to the fault */
    size_t produced; /* output bytes up to there */
} pl_decompressed;

static inline bool pl_is_whole(pl_stream_state state)
{
    return state <= PL_STREAM_NO_TRAILER;
}

/* The libraries' working state, made on first use and kept between inputs. All zeros is empty. */
typedef struct pl_codecs {
    struct libdeflate_decompressor *inflater;
    struct libdeflate_compressor *deflater;
    struct ZSTD_DCtx_s *zstd;
} pl_codecs;

void pl_codecs_release(pl_codecs *codecs);

enum {
    /* A size that a header declares is believed only up to this many times the input's own.
     * Otherwise the stream is first measured through a small window, so that a bomb is refused
     * without the memory that it asks for. */
    PL_CREDIBLE_RATIO = 64,
    PL_MEASURING_WINDOW = 128 << 10,
};

static inline bool pl_is_credible(uint64_t declared, pl_str input, size_t limit)
{
    return declared <= limit && declared / PL_CREDIBLE_RATIO <= input.size;
}

bool pl_is_gzip(pl_str bytes);
bool pl_is_zstd(pl_str bytes);

/* These decompress all members or frames of `input`, up to `limit` bytes in all. */
pl_decompressed pl_gunzip(pl_codecs *codecs, pl_arena *arena, pl_str input, size_t limit);
pl_decompressed pl_unzstd(pl_codecs *codecs, pl_arena *arena, pl_str input, size_t limit);

pl_str pl_gzip(pl_codecs *codecs, pl_arena *arena, pl_str content);

#endif
