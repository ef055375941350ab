#include "base/map.h"

#include "base/hash.h"

struct pl_map_slot {
    uint64_t key;
    uint32_t value; /* 0 marks a free slot */
};

static size_t room_of(size_t slot_count)
{
    return slot_count - slot_count / 4;
}

void pl_map_reset(pl_map *map, size_t expected)
{
    size_t slot_count = 8;
    while (room_of(slot_count) < expected)
        slot_count *= 2;
    if (slot_count > map->capacity) {
        map->slots = pl_alloc(map->arena, slot_count, sizeof *map->slots);
        map->capacity = slot_count;
    }
    memset(map->slots, 0, slot_count * sizeof *map->slots);
    map->mask = slot_count - 1;
    map->count = 0;
}

pl_map pl_map_new(pl_arena *arena, size_t expected)
{
    pl_map map = {.arena = arena, .seed = pl_hash_seed()};
    pl_map_reset(&map, expected);
    return map;
}

/* The key's slot, or the free one where it belongs. */
static pl_map_slot *find(const pl_map *map, uint64_t key)
{
    size_t index = (size_t)pl_hash_number(map->seed, key) & map->mask;
    while (map->slots[index].value != 0 && map->slots[index].key != key)
        index = (index + 1) & map->mask;
    return &map->slots[index];
}

static void grow(pl_map *map)
{
    pl_map larger = pl_map_new(map->arena, 2 * map->count);
    for (size_t index = 0; index <= map->mask; index++)
        if (map->slots[index].value != 0)
            *find(&larger, map->slots[index].key) = map->slots[index];
    larger.count = map->count;
    *map = larger;
}

uint32_t pl_map_get(const pl_map *map, uint64_t key)
{
    return find(map, key)->value;
}

uint32_t pl_map_add(pl_map *map, uint64_t key, uint32_t value)
{
    assert(value != 0);
    if (PL_UNLIKELY(map->count == room_of(map->mask + 1)))
        grow(map);
    pl_map_slot *slot = find(map, key);
    if (slot->value == 0) {
        *slot = (pl_map_slot){key, value};
        map->count++;
    }
    return slot->value;
}
