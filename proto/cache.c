#include "proto/cache.h"

const pl_dialect *pl_cached_dialect(pl_cache *cache, const pl_layout *layout)
{
    size_t index = layout->format == PL_FORMAT_OTLP ? (size_t)(layout - pl_otlp_layouts)
                                                    : PL_OTLP_LAYOUT_COUNT;
    if (!cache->dialects[index])
        cache->dialects[index] = pl_dialect_of(layout, cache->arena);
    return cache->dialects[index];
}

/* It recurses only as deep as the layout nests. */
static void learn_numbers(uint32_t *numbers, const pl_message *message)
{
    for (size_t number = 1; number < message->field_count; number++) {
        const pl_field *field = &message->fields[number];
        numbers[message->table] |= (uint32_t)(field->kind != PL_FIELD_UNKNOWN) << number;
        if (pl_is_decoded(field))
            learn_numbers(numbers, field->message);
    }
}

const uint32_t *pl_cached_otlp_numbers(pl_cache *cache)
{
    if (cache->otlp_numbers[PL_ROOTS] == 0)
        for (size_t release = 0; release < PL_OTLP_LAYOUT_COUNT; release++)
            learn_numbers(cache->otlp_numbers, pl_otlp_layouts[release].root);
    return cache->otlp_numbers;
}
