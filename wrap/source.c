#include "wrap/source.h"

enum {
    FIRST_CAPACITY = 128 << 10,
    LAST_STEP = 16,
};

void pl_reserve_window(pl_source *source, size_t size)
{
    if (source->has_ended || (source->storage && size <= source->capacity))
        return;
    source->storage =
        pl_alloc_copy(source->arena, source->window.data, source->window.size, size, 1);
    source->capacity = size;
    source->window.data = source->storage;
}

void pl_mark_seam(pl_source *source, size_t size)
{
    pl_seams *seams = source->seams;
    size_t offset = (size_t)source->position + source->window.size + size;
    if (seams && offset > (seams->count > 0 ? seams->items[seams->count - 1] : 0))
        PL_PUSH(source->arena, *seams) = offset;
}

/* An arena keeps every earlier window, so near the limit doubling would take three times that.
 * Pages that are never touched cost nothing. */
static size_t next_capacity(const pl_source *source)
{
    size_t doubled = PL_MAX(2 * source->capacity, FIRST_CAPACITY);
    bool is_near_limit = source->limit / LAST_STEP < doubled && source->capacity <= source->limit;
    return is_near_limit ? source->limit + FIRST_CAPACITY : doubled;
}

bool pl_fill(pl_source *source, size_t wanted)
{
    if (!source->storage)
        pl_reserve_window(source, FIRST_CAPACITY);
    while (source->window.size < wanted && !source->has_ended) {
        pl_str *window = &source->window;
        if (window->data + window->size == source->storage + source->capacity) {
            if (window->size > source->capacity / 2)
                pl_reserve_window(source, next_capacity(source));
            else
                window->data = memmove(source->storage, window->data, window->size);
        }
        size_t used = (size_t)(window->data - source->storage) + window->size;
        window->size += source->pull(source, source->storage + used, source->capacity - used);
    }
    return source->window.size >= wanted;
}
