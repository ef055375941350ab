/* A step takes 32 bytes, and finds where varints start in them. Each eight bytes then have theirs
 * gathered and decoded side by side. No part waits for the one before, and no branch depends on a
 * varint's length. */
#include "proto/packed.h"

#if PL_HAS_AVX2_PATH

#include <immintrin.h>

enum {
    STEP = 32,
};

/* For each 8-bit mask, the positions of its set bits in order, a byte each. */
#define BIT(mask, i) (((mask) >> (i)) & 1)
#define ONES(mask)                                                                             \
    (BIT(mask, 0) + BIT(mask, 1) + BIT(mask, 2) + BIT(mask, 3) + BIT(mask, 4) + BIT(mask, 5) + \
     BIT(mask, 6))
#define PLACE(mask, i) ((uint64_t)BIT(mask, i) * (i) << 8 * ONES((mask) & ((1 << (i)) - 1)))
#define ROW(mask)                                                                         \
    (PLACE(mask, 1) | PLACE(mask, 2) | PLACE(mask, 3) | PLACE(mask, 4) | PLACE(mask, 5) | \
     PLACE(mask, 6) | PLACE(mask, 7))
#define ROWS_4(mask) ROW(mask), ROW((mask) + 1), ROW((mask) + 2), ROW((mask) + 3)
#define ROWS_16(mask) ROWS_4(mask), ROWS_4((mask) + 4), ROWS_4((mask) + 8), ROWS_4((mask) + 12)
#define ROWS_64(mask) \
    ROWS_16(mask), ROWS_16((mask) + 16), ROWS_16((mask) + 32), ROWS_16((mask) + 48)

static const uint64_t positions[256] = {ROWS_64(0), ROWS_64(64), ROWS_64(128), ROWS_64(192)};

/* Lane i is the four bytes from the i-th of `starts`. */
PL_AVX2 PL_INLINE __m256i gather(const uint8_t *at, uint8_t starts)
{
    const __m256i each_four_times = _mm256_setr_epi32(
        0, 0x01010101, 0x02020202, 0x03030303, 0x04040404, 0x05050505, 0x06060606, 0x07070707);
    __m256i firsts =
        _mm256_shuffle_epi8(_mm256_set1_epi64x((long long)positions[starts]), each_four_times);
    __m256i bytes = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)at));
    return _mm256_shuffle_epi8(bytes, _mm256_add_epi8(firsts, _mm256_set1_epi32(0x03020100)));
}

/* Makes each lane the varint that it starts with. */
PL_AVX2 PL_INLINE __m256i decode_lanes(__m256i lanes)
{
    /* `ends` has the top bit of each byte that ends a varint. Less one, it is all ones below the
     * first of those bits and unchanged above, where the payload bits are zeros. */
    __m256i ends = _mm256_andnot_si256(lanes, _mm256_set1_epi8(-0x80));
    __m256i own =
        _mm256_and_si256(_mm256_sub_epi32(ends, _mm256_set1_epi32(1)), _mm256_set1_epi8(0x7f));
    __m256i sevens = _mm256_and_si256(lanes, own);

    /* Weigh pairs of bytes by 1 and 2^7, then pairs of those by 1 and 2^14. */
    __m256i fourteens = _mm256_maddubs_epi16(_mm256_set1_epi16(-0x7fff), sevens);
    return _mm256_madd_epi16(fourteens, _mm256_set1_epi32(0x40000001));
}

PL_AVX2 PL_INLINE pl_ref *decode_eight(const uint8_t *at, uint8_t starts, pl_ref *out)
{
    _mm256_storeu_si256((__m256i *)out, decode_lanes(gather(at, starts)));
    return out + __builtin_popcount(starts);
}

PL_AVX2 uint32_t pl_decode_packed_avx2(pl_str run, pl_ref *out)
{
    pl_ref *next = out;
    uint64_t continues = 0; /* a bit for each byte of the step, above those of the step before */
    uint64_t too_long = 0;
    for (size_t done = 0; done < run.size; done += STEP) {
        const uint8_t *at = run.data + done;
        uint32_t in_run = _bzhi_u32(UINT32_MAX, (unsigned)PL_MIN(run.size - done, STEP));
        uint32_t tops = (uint32_t)_mm256_movemask_epi8(_mm256_loadu_si256((const __m256i *)at));
        continues = continues >> STEP | (uint64_t)(tops & in_run) << STEP;
        uint64_t twice = continues & continues >> 1;
        too_long |= twice & twice >> 2;

        uint32_t starts = ~(uint32_t)(continues >> (STEP - 1)) & in_run;
        next = decode_eight(at, (uint8_t)starts, next);
        next = decode_eight(at + 8, (uint8_t)(starts >> 8), next);
        next = decode_eight(at + 16, (uint8_t)(starts >> 16), next);
        next = decode_eight(at + 24, (uint8_t)(starts >> 24), next);
    }
    return too_long ? 0 : (uint32_t)(next - out);
}

#endif
