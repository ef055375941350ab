#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t pl_hash_seed(void)
{
    static const char anchor = 0;
    return pl_hash_number((uintptr_t)&anchor, (uint64_t)(uintptr_t)&memcmp << 20);
}

uint64_t pl_hash_bytes(uint64_t seed, pl_str bytes)
{
    return bytes.size == 0 ? seed : XXH3_64bits_withSeed(bytes.data, bytes.size, seed);
}
