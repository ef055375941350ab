#include "transform/numbering.h"

#include "base/hash.h"
#include "model/ref.h"

/* Keys whose hashes collide take the hashes that follow. Leaves `*hash` at the key's own. */
static uint32_t probe(const pl_numbering *numbering, pl_str key, uint64_t *hash)
{
    for (*hash = pl_hash_bytes(numbering->numbers.seed, key);; ++*hash) {
        uint32_t number = pl_map_get(&numbering->numbers, *hash);
        if (number == 0 || pl_str_equal(pl_numbered(numbering, number), key))
            return number;
    }
}

uint32_t pl_find_number(const pl_numbering *numbering, pl_str key)
{
    uint64_t hash;
    return numbering->keys.count > 0 ? probe(numbering, key, &hash) : 0;
}

uint32_t pl_number(pl_numbering *numbering, pl_str key)
{
    if (!numbering->numbers.arena)
        numbering->numbers = pl_map_new(numbering->arena, 0);
    uint64_t hash;
    uint32_t number = probe(numbering, key, &hash);
    if (number != 0)
        return number;
    if (numbering->keys.count == PL_MAX_ROWS)
        pl_pool_fail(numbering->arena->pool, PL_OVER_BUDGET);
    key.data = pl_alloc_copy(numbering->arena, key.data, key.size, key.size, 1);
    PL_PUSH(numbering->arena, numbering->keys) = key;
    return pl_map_add(&numbering->numbers, hash, (uint32_t)numbering->keys.count);
}
