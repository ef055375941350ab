/* A slot is four bytes, so that the table of a large profile stays in the cache: a key's number in
 * the bits that the mask covers, and in the others a part of its hash. */
#include "base/numbering.h"

#include "base/hash.h"

enum {
    FEWEST_SLOTS = 16,
    MOST_KEYS = (1 << 30) - 1, /* so that each number can be a row of a table */
};

/* The key's slot, or the free one where it belongs. `*tag` is what goes beside its number. */
static uint32_t *find_slot(const pl_numbering *numbering, pl_str key, uint32_t *tag)
{
    uint64_t hash = pl_hash_bytes(numbering->seed, key);
    uint32_t mask = numbering->mask;
    *tag = (uint32_t)(hash >> 32) & ~mask;
    for (uint32_t index = (uint32_t)hash & mask;; index = (index + 1) & mask) {
        uint32_t slot = numbering->slots[index];
        if (slot == 0 ||
            ((slot & ~mask) == *tag && pl_str_equal(pl_numbered(numbering, slot & mask), key)))
            return &numbering->slots[index];
    }
}

void pl_expect_keys(pl_numbering *numbering, size_t count)
{
    if (count <= numbering->keys.capacity)
        return;
    if (count > MOST_KEYS)
        pl_pool_fail(numbering->arena->pool, PL_OVER_BUDGET);
    size_t slot_count = FEWEST_SLOTS;
    while (slot_count / 2 < count)
        slot_count *= 2;
    numbering->seed = pl_hash_seed();
    numbering->mask = (uint32_t)(slot_count - 1);
    numbering->slots = PL_NEW(numbering->arena, uint32_t, slot_count);
    numbering->keys.capacity = PL_MIN(slot_count / 2, MOST_KEYS);
    numbering->keys.items =
        pl_alloc_copy(numbering->arena, numbering->keys.items, numbering->keys.count,
                      numbering->keys.capacity, sizeof(pl_str));
    for (uint32_t number = 1; number <= numbering->keys.count; number++) {
        uint32_t tag;
        uint32_t *slot = find_slot(numbering, pl_numbered(numbering, number), &tag);
        *slot = tag | number;
    }
}

uint32_t pl_find_number(const pl_numbering *numbering, pl_str key)
{
    uint32_t tag;
    return numbering->keys.count > 0 ? *find_slot(numbering, key, &tag) & numbering->mask : 0;
}

uint32_t pl_number_in_place(pl_numbering *numbering, pl_str key)
{
    /* Keys often come again in the order in which they first came. */
    if (numbering->latest < numbering->keys.count &&
        pl_str_equal(numbering->keys.items[numbering->latest], key))
        return ++numbering->latest;

    pl_expect_keys(numbering, numbering->keys.count + 1);
    uint32_t tag;
    uint32_t *slot = find_slot(numbering, key, &tag);
    if (*slot == 0) {
        numbering->keys.items[numbering->keys.count++] = key;
        *slot = tag | (uint32_t)numbering->keys.count;
    }
    numbering->latest = *slot & numbering->mask;
    return numbering->latest;
}

uint32_t pl_number(pl_numbering *numbering, pl_str key)
{
    size_t known = numbering->keys.count;
    uint32_t number = pl_number_in_place(numbering, key);
    if (number > known)
        numbering->keys.items[known].data =
            pl_alloc_copy(numbering->arena, key.data, key.size, key.size, 1);
    return number;
}
