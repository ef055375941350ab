/* An arena of the library's, for tests of what allocates in one. */
#ifndef TESTS_BASE_FIXTURE_H
#define TESTS_BASE_FIXTURE_H

#include "base/arena.h"
#include "support/test.h"

static inline void release_arena(void *object)
{
    pl_arena *arena = object;
    pl_arena_clear(arena);
    pl_pool_release(arena->pool);
}

static inline pl_arena *new_arena(void)
{
    pl_arena *arena = NEW(pl_arena, 1);
    arena->pool = NEW(pl_pool, 1);
    arena->pool->budget = SIZE_MAX / 2;
    return release_with_scope(arena, release_arena);
}

#endif
