/* Numbers distinct byte strings 1, 2, 3, in the order in which they first come. */
#ifndef PL_TRANSFORM_NUMBERING_H
#define PL_TRANSFORM_NUMBERING_H

#include "base/map.h"

/* All zeros, with an arena, is empty. */
typedef struct pl_numbering {
    pl_arena *arena;
    pl_map numbers; /* by hash; made on first use */
    PL_VECTOR(pl_str) keys;
} pl_numbering;

/* The key's number. A new key is copied, and gets one more than there were keys. */
uint32_t pl_number(pl_numbering *numbering, pl_str key);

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
