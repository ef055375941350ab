#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>

/* Under AddressSanitizer, objects are fenced off from each other as if each came from malloc(). */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define FENCED
#endif
#endif
#if defined(FENCED) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define FENCE_SIZE 16
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define FENCE_SIZE 0
#endif

enum {
    ALIGNMENT = alignof(max_align_t),
    SHARED_BLOCK_SIZE = 64 << 10,
    LARGEST_SHARED_OBJECT = SHARED_BLOCK_SIZE / 4, /* a larger one gets a block to itself */
};

struct pl_block {
    pl_block *next;
    size_t size;
    bool idle; /* unused since the last trim */
    alignas(max_align_t) uint8_t bytes[];
};

pl_outcome pl_pool_try(pl_pool *pool, void (*work)(void *), void *context)
{
    jmp_buf escape;
    jmp_buf *outer = pool->escape;
    pool->escape = &escape;
    pool->outcome = PL_COMPLETED;
    if (setjmp(escape) == 0)
        work(context);
    pool->escape = outer;
    return pool->outcome;
}

void pl_pool_fail(pl_pool *pool, pl_outcome outcome)
{
    pool->outcome = outcome;
    longjmp(*pool->escape, 1);
}

void pl_pool_trim(pl_pool *pool)
{
    for (pl_block **link = &pool->spare; *link;) {
        pl_block *block = *link;
        if (block->idle) {
            *link = block->next;
            free(block);
        } else {
            block->idle = true;
            link = &block->next;
        }
    }
}

void pl_pool_release(pl_pool *pool)
{
    while (pool->spare)
        pl_pool_trim(pool);
}

/* The smallest spare block that holds `size` bytes without wasting as many again, or NULL. */
static pl_block *take_spare(pl_pool *pool, size_t size)
{
    pl_block **best = NULL;
    for (pl_block **link = &pool->spare; *link; link = &(*link)->next) {
        size_t offered = (*link)->size;
        if (offered >= size && offered / 2 <= size && (!best || offered < (*best)->size))
            best = link;
        if (offered == size)
            break;
    }
    if (!best)
        return NULL;
    pl_block *block = *best;
    *best = block->next;
    return block;
}

static pl_block *add_block(pl_arena *arena, size_t size)
{
    pl_pool *pool = arena->pool;
    if (pool->held > pool->budget || size > pool->budget - pool->held)
        pl_pool_fail(pool, PL_OVER_BUDGET);

    pl_block *block = take_spare(pool, size);
    if (!block) {
        block = malloc(sizeof *block + size);
        if (!block)
            pl_pool_fail(pool, PL_OUT_OF_MEMORY);
        block->size = size;
        ASAN_POISON_MEMORY_REGION(block->bytes, size);
    }
    block->idle = false;
    block->next = arena->blocks;
    arena->blocks = block;
    pool->held += block->size;
    return block;
}

void pl_arena_clear(pl_arena *arena)
{
    pl_pool *pool = arena->pool;
    while (arena->blocks) {
        pl_block *block = arena->blocks;
        arena->blocks = block->next;
        ASAN_POISON_MEMORY_REGION(block->bytes, block->size);
        pool->held -= block->size;
        block->next = pool->spare;
        pool->spare = block;
    }
    *arena = (pl_arena){.pool = pool};
}

void *pl_alloc(pl_arena *arena, size_t count, size_t size)
{
    if (count > SIZE_MAX / 2 / size)
        pl_pool_fail(arena->pool, PL_OVER_BUDGET);
    size_t wanted = count * size;
    size_t taken = (PL_MAX(wanted, 1) + FENCE_SIZE + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

    uint8_t *object;
    if (taken > LARGEST_SHARED_OBJECT) {
        object = add_block(arena, taken)->bytes;
    } else {
        if (taken > arena->room) {
            pl_block *block = add_block(arena, SHARED_BLOCK_SIZE);
            arena->next = block->bytes;
            arena->room = block->size;
        }
        object = arena->next;
        arena->next += taken;
        arena->room -= taken;
    }
    ASAN_UNPOISON_MEMORY_REGION(object, wanted);
    return object;
}

void *pl_alloc_zeroed(pl_arena *arena, size_t count, size_t size)
{
    void *objects = pl_alloc(arena, count, size);
    return memset(objects, 0, count * size);
}

void *pl_alloc_copy(pl_arena *arena, const void *items, size_t count, size_t capacity, size_t size)
{
    assert(count <= capacity);
    void *copy = pl_alloc(arena, capacity, size);
    return count > 0 ? memcpy(copy, items, count * size) : copy;
}
