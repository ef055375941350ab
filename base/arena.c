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
    SMALL_BLOCK = 64 << 10,
    SMALL_WORK = 512 << 10,
    HUGE_WORK = 16 << 20,
};

struct pl_block {
    pl_block *next;
    size_t size;
    bool is_small_work; /* then it is from malloc() */
    bool idle;          /* unused since the last trim */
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

static void free_spare(pl_block **link)
{
    pl_block *block = *link;
    *link = block->next;
    ASAN_UNPOISON_MEMORY_REGION(block->bytes, block->size);
    if (block->is_small_work)
        free(block);
    else
        pl_free_pages(block, sizeof *block + block->size);
}

void pl_pool_trim(pl_pool *pool)
{
    for (pl_block **link = &pool->spare; *link;) {
        pl_block *block = *link;
        if (block->idle) {
            free_spare(link);
        } else {
            block->idle = true;
            link = &block->next;
        }
    }
}

void pl_pool_release(pl_pool *pool)
{
    while (pool->spare)
        free_spare(&pool->spare);
    pl_free_page_rest(&pool->rest);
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

/* Frees large spare blocks that add up to `size`, so that memory which fits nothing does not add to
 * the peak. */
static void trade_in_spares(pl_pool *pool, size_t size)
{
    for (pl_block **link = &pool->spare; *link && size > SMALL_WORK;) {
        if ((*link)->size > SMALL_WORK) {
            size -= PL_MIN(size, (*link)->size);
            free_spare(link);
        } else {
            link = &(*link)->next;
        }
    }
}

/* Small work is not worth a huge page. */
static pl_block *new_block(pl_pool *pool, size_t size)
{
    bool is_small_work = pool->held + size <= SMALL_WORK;
    size_t whole = sizeof(pl_block) + size;
    pl_block *block = is_small_work ? malloc(whole) : pl_allocate_pages(&pool->rest, whole);
    if (!block)
        pl_pool_fail(pool, PL_OUT_OF_MEMORY);
    *block = (pl_block){.size = size, .is_small_work = is_small_work};
    ASAN_POISON_MEMORY_REGION(block->bytes, size);
    return block;
}

static pl_block *add_block(pl_arena *arena, size_t size)
{
    pl_pool *pool = arena->pool;
    if (pool->held > pool->budget || size > pool->budget - pool->held)
        pl_pool_fail(pool, PL_OVER_BUDGET);

    pl_block *block = take_spare(pool, size);
    if (!block) {
        trade_in_spares(pool, size);
        block = new_block(pool, size);
    }
    block->idle = false;
    block->next = arena->blocks;
    arena->blocks = block;
    arena->size += block->size;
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

void pl_arena_absorb(pl_arena *to, pl_arena *from)
{
    while (from->blocks) {
        pl_block *block = from->blocks;
        from->blocks = block->next;
        block->next = to->blocks;
        to->blocks = block;
    }
    to->size += from->size;
    *from = (pl_arena){.pool = from->pool};
}

/* Larger blocks keep a large arena's few. */
static size_t next_block_size(const pl_arena *arena, size_t wanted)
{
    size_t whole = arena->size > HUGE_WORK ? PL_HUGE_PAGE : SMALL_BLOCK;
    return PL_MAX(wanted, whole - sizeof(pl_block));
}

void *pl_alloc(pl_arena *arena, size_t count, size_t size)
{
    if (count > SIZE_MAX / 2 / size)
        pl_pool_fail(arena->pool, PL_OVER_BUDGET);
    size_t wanted = count * size;
    size_t taken = (PL_MAX(wanted, 1) + FENCE_SIZE + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

    uint8_t *object = arena->next;
    if (PL_LIKELY(taken <= arena->room)) {
        arena->next += taken;
        arena->room -= taken;
    } else {
        pl_block *block = add_block(arena, next_block_size(arena, taken));
        object = block->bytes;
        if (block->size - taken > arena->room) {
            arena->next = object + taken;
            arena->room = block->size - taken;
        }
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
