#include "model/ref.h"

enum {
    SCAN_BLOCK = 64,
};

pl_ref pl_pack_wide(pl_arena *arena, pl_wide_numbers *wide, uint64_t number)
{
    if (wide->count >= PL_MAX_ROWS)
        pl_pool_fail(arena->pool, PL_OVER_BUDGET);
    PL_PUSH(arena, *wide) = number;
    return PL_WIDE | (pl_ref)(wide->count - 1);
}

uint32_t pl_next_outside(const pl_ref *refs, uint32_t from, uint32_t count, pl_ref least,
                         pl_ref end)
{
    pl_ref width = end - least;
    if (from < count && refs[from] - least >= width)
        return from;

    /* A block has no branch, so the compiler turns it into vector instructions. */
    for (; count - from >= SCAN_BLOCK; from += SCAN_BLOCK) {
        const pl_ref *block = refs + from;
        uint32_t found = 0;
        for (size_t i = 0; i < SCAN_BLOCK; i++)
            found |= 0U - (block[i] - least >= width);
        if (found)
            break;
    }
    while (from < count && refs[from] - least < width)
        from++;
    return from;
}

/* The compiler turns this into the vector instructions of whichever function it is part of. */
PL_INLINE pl_ref_range find_range(const pl_ref *refs, size_t count)
{
    pl_ref_range range = {UINT32_MAX, 0};
    for (size_t i = 0; i < count; i++) {
        range.least = PL_MIN(range.least, refs[i]);
        range.greatest = PL_MAX(range.greatest, refs[i]);
    }
    return range;
}

#if PL_HAS_AVX2_PATH
PL_AVX2 static pl_ref_range find_range_avx2(const pl_ref *refs, size_t count)
{
    return find_range(refs, count);
}
#endif

pl_ref_range pl_range_of_refs(const pl_ref *refs, uint32_t count, pl_code_path path)
{
#if PL_HAS_AVX2_PATH
    if (path == PL_PATH_AVX2)
        return find_range_avx2(refs, count);
#endif
    (void)path;
    return find_range(refs, count);
}
