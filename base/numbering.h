/* Numbers distinct byte strings 1, 2, 3, in the order in which they first come. */
#ifndef PL_BASE_NUMBERING_H
#define PL_BASE_NUMBERING_H

#include "base/map.h"

/* All zeros, with an arena, is empty. */
typedef struct pl_numbering {
    pl_arena *arena;
    PL_VECTOR(pl_str) keys;
    uint32_t *slots; /* by hash; made on first use */
    uint32_t mask;
    uint32_t latest; /* the number that was given last */
    uint64_t seed;
} pl_numbering;

/* The key's number. A new key is copied, and gets one more than there were keys. */
uint32_t pl_number(pl_numbering *numbering, pl_str key);

/* The same for a key that outlasts the numbering, and is not copied. */
uint32_t pl_number_in_place(pl_numbering *numbering, pl_str key);

/* Makes room for `count` keys in all. It grows past that. */
void pl_expect_keys(pl_numbering *numbering, size_t count);

/* The key's number, or 0 if it has none. */
uint32_t pl_find_number(const pl_numbering *numbering, pl_str key);

static inline pl_str pl_numbered(const pl_numbering *numbering, uint32_t number)
{
    return numbering->keys.items[number - 1];
}

/* Objects without padding, as a key. */
static inline pl_str pl_key_of(const void *objects, size_t size)
{
    return (pl_str){objects, size};
}

#endif
