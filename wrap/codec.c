#include "wrap/codec.h"

#include <libdeflate.h>
#include <zstd.h>

void pl_codecs_release(pl_codecs *codecs)
{
    libdeflate_free_decompressor(codecs->inflater);
    libdeflate_free_compressor(codecs->deflater);
    ZSTD_freeDCtx(codecs->zstd);
    *codecs = (pl_codecs){0};
}
