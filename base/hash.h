/* Seeded hashing. No result may depend on a seed: it only keeps crafted keys from colliding. */
#ifndef PL_BASE_HASH_H
#define PL_BASE_HASH_H

#include "base/base.h"

/* A seed that an input's author cannot know, taken from address-space randomisation. */
uint64_t pl_hash_seed(void);

/* Folds `number` into `hash`. With either fixed, distinct values of the other stay distinct. */
static inline uint64_t pl_hash_number(uint64_t hash, uint64_t number)
{
    hash = (hash ^ number) * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ (hash >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ (hash >> 32);
}

uint64_t pl_hash_bytes(uint64_t seed, pl_str bytes);

#endif
