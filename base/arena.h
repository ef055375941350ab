/* Arenas, and the pool that they take their blocks from.
 *
 * Allocation never returns failure. When the system or the pool's budget refuses, control leaves
 * through pl_pool_try(). Nothing leaks on the way, as long as the code in between holds no resource
 * but arena memory across an allocation. */
#ifndef PL_BASE_ARENA_H
#define PL_BASE_ARENA_H

#include <setjmp.h>

#include "base/base.h"
#include "base/pages.h"

typedef enum pl_outcome {
    PL_COMPLETED,
    PL_OUT_OF_MEMORY,
    PL_OVER_BUDGET,
    PL_READ_FAILED, /* streams leave the same way */
    PL_WRITE_FAILED,
} pl_outcome;

typedef struct pl_block pl_block;

/* All zeros, with a budget, is an empty pool. */
typedef struct pl_pool {
    size_t budget; /* bytes that arenas may hold at once */
    size_t held;
    pl_block *spare;
    pl_page_rest rest;
    jmp_buf *escape;
    pl_outcome outcome;
} pl_pool;

/* All zeros, with a pool, is an empty arena. */
typedef struct pl_arena {
    pl_pool *pool;
    pl_block *blocks;
    uint8_t *next;
    size_t room;
    size_t size; /* of all its blocks */
} pl_arena;

/* Calls work(context), and returns early if an allocation from `pool` fails. It may nest. */
pl_outcome pl_pool_try(pl_pool *pool, void (*work)(void *), void *context);

/* Abandons the work of the enclosing pl_pool_try(). */
_Noreturn void pl_pool_fail(pl_pool *pool, pl_outcome outcome);

/* Frees the spare blocks that no arena has used since the previous call, so that a pool follows the
 * needs of its recent work rather than of its largest. */
void pl_pool_trim(pl_pool *pool);

/* Frees every spare block. Clear the arenas first. */
void pl_pool_release(pl_pool *pool);

/* Returns all of the arena's memory to its pool. */
void pl_arena_clear(pl_arena *arena);

/* Hands all the memory of `from` to `to`, which has the same pool. No object moves. */
void pl_arena_absorb(pl_arena *to, pl_arena *from);

/* Room for `count` objects, aligned for any type and never NULL. */
void *pl_alloc(pl_arena *arena, size_t count, size_t size);
void *pl_alloc_zeroed(pl_arena *arena, size_t count, size_t size);

/* Room for `capacity` objects that starts with a copy of the `count` at `items`. */
void *pl_alloc_copy(pl_arena *arena, const void *items, size_t count, size_t capacity, size_t size);

static inline pl_str pl_copy_str(pl_arena *arena, pl_str text)
{
    return (pl_str){pl_alloc_copy(arena, text.data, text.size, text.size, 1), text.size};
}

#define PL_NEW(arena, type, count) ((type *)pl_alloc_zeroed(arena, count, sizeof(type)))

/* A growing array. All zeros is an empty one. */
#define PL_VECTOR(type)  \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Appends an element and yields it, uninitialised, as an lvalue. `vector` is evaluated more than
 * once. */
#define PL_PUSH(arena, vector)                                                                   \
    (*((vector).items = pl_vector_fit(arena, (vector).items, (vector).count, &(vector).capacity, \
                                      sizeof *(vector).items),                                   \
       &(vector).items[(vector).count++]))

static inline void *pl_vector_fit(pl_arena *arena, void *items, size_t count, size_t *capacity,
                                  size_t size)
{
    if (PL_LIKELY(count < *capacity))
        return items;
    /* The vector may outlive a failure, so it changes only afterwards. */
    size_t larger = 2 * count + 8;
    void *copy = pl_alloc_copy(arena, items, count, larger, size);
    *capacity = larger;
    return copy;
}

#endif
