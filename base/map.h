/* A hash map from 64-bit keys to non-zero 32-bit values. It cannot be iterated, so nothing can come
 * to depend on its order. */
#ifndef PL_BASE_MAP_H
#define PL_BASE_MAP_H

#include "base/arena.h"

typedef struct pl_map_slot pl_map_slot;

typedef struct pl_map {
    pl_arena *arena;
    pl_map_slot *slots;
    size_t capacity; /* of `slots`, of which mask + 1 are in use */
    size_t mask;
    size_t count;
    uint64_t seed;
} pl_map;

/* A map with room for `expected` keys; it grows past that. */
pl_map pl_map_new(pl_arena *arena, size_t expected);

/* Empties the map, and sizes it for `expected` keys within the memory that it has, if it can. */
void pl_map_reset(pl_map *map, size_t expected);

/* The key's value, or 0 if it has none. */
uint32_t pl_map_get(const pl_map *map, uint64_t key);

/* The key's value, having set it to `value` if it had none. */
uint32_t pl_map_add(pl_map *map, uint64_t key, uint32_t value);

#endif
