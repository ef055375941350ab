#include "proto/output.h"

enum {
    MEMBER_SIZE = 1 << 20, /* gzip members and zstd frames may follow each other */
};

static void emit(pl_output *output, pl_str bytes)
{
    output->sink(output->context,
                 output->wrapper ? output->wrapper->wrap(output->codecs, output->scratch, bytes)
                                 : bytes);
}

void pl_flush(pl_output *output)
{
    if (output->pending.size > 0)
        emit(output, pl_buffer_bytes(&output->pending));
    output->pending.size = 0;
}

void pl_write(pl_output *output, pl_str bytes)
{
    output->position += bytes.size;
    if (!output->wrapper && bytes.size > 0) {
        emit(output, bytes);
        return;
    }
    if (output->pending.size >= MEMBER_SIZE)
        pl_flush(output);
    pl_append(&output->pending, bytes);
}

void pl_write_prefixed(pl_output *output, pl_str content, const pl_wrapper *wrapper)
{
    if (wrapper)
        content = wrapper->wrap(output->codecs, output->scratch, content);
    if (content.size > UINT32_MAX)
        pl_pool_fail(output->scratch->pool, PL_OVER_BUDGET);
    uint8_t prefix[PL_PREFIX_SIZE];
    for (size_t i = 0; i < PL_PREFIX_SIZE; i++)
        prefix[i] = (uint8_t)(content.size >> 8 * (PL_PREFIX_SIZE - 1 - i));
    pl_write(output, (pl_str){prefix, sizeof prefix});
    pl_write(output, content);
}
