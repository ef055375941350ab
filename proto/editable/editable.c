/* The bytes that editable JSON stands for. */
#include "proto/editable/editable.h"

#include <libdeflate.h>

#include "proto/framing.h"

static pl_str wrap(pl_wrapping wrapping, pl_str bytes, pl_codecs *codecs, pl_arena *arena)
{
    for (size_t i = wrapping.count; codecs && i-- > 0;)
        bytes = wrapping.items[i]->wrap(codecs, arena, bytes);
    return bytes;
}

/* Without codecs, nothing is compressed. */
static pl_str assemble(const pl_editable *editable, pl_codecs *codecs, pl_arena *arena)
{
    pl_buffer out = {.arena = arena};
    pl_buffer_reserve(&out, 1);
    for (size_t i = 0; i < editable->records.count; i++) {
        const pl_editable_record *record = &editable->records.items[i];
        pl_str bytes = wrap(record->wrapping, record->payload, codecs, arena);
        if (record->has_length && bytes.size > UINT32_MAX)
            pl_pool_fail(arena->pool, PL_OVER_BUDGET);
        for (size_t k = PL_PREFIX_SIZE; record->has_length && k-- > 0;)
            pl_append(&out, (pl_str){&(uint8_t){(uint8_t)(bytes.size >> 8 * k)}, 1});
        pl_append(&out, bytes);
    }
    return wrap(editable->wrapping, pl_buffer_bytes(&out), codecs, arena);
}

pl_str pl_editable_input(const pl_editable *editable, pl_codecs *codecs, pl_arena *arena)
{
    return editable->original.data ? editable->original : assemble(editable, codecs, arena);
}

pl_str pl_editable_content(const pl_editable *editable, pl_arena *arena)
{
    return assemble(editable, NULL, arena);
}

static uint32_t add_bytes(uint32_t sum, pl_str bytes)
{
    return bytes.size > 0 ? libdeflate_crc32(sum, bytes.data, bytes.size) : sum;
}

static uint32_t add_wrapping(uint32_t sum, pl_wrapping wrapping)
{
    for (size_t i = 0; i < wrapping.count; i++)
        sum = add_bytes(sum, pl_str_of(wrapping.items[i]->name));
    return sum;
}

uint32_t pl_editable_checksum(const pl_editable *editable)
{
    uint32_t sum = add_wrapping(0, editable->wrapping);
    for (size_t i = 0; i < editable->records.count; i++) {
        const pl_editable_record *record = &editable->records.items[i];
        sum = add_bytes(sum, pl_str_of(record->has_length ? "+" : "-"));
        sum = add_bytes(add_wrapping(sum, record->wrapping), record->payload);
    }
    return sum;
}
