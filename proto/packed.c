/* Each step takes eight bytes. It decodes, side by side, the varint that would start at each of
 * them, and then keeps those that do start there. No step waits for the one before, and no branch
 * depends on a varint's length. */
#include "proto/packed.h"

#if PL_HAS_AVX2_PATH

#include <immintrin.h>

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

#define AVX2 __attribute__((target("avx2,popcnt")))

/* Lane i is the varint of up to four bytes that starts at byte i. */
AVX2 PL_INLINE __m256i decode_at_each_byte(__m128i bytes)
{
    const __m256i four_from_each =
        _mm256_setr_epi32(0x03020100, 0x04030201, 0x05040302, 0x06050403, 0x07060504, 0x08070605,
                          0x09080706, 0x0a090807);
    const __m256i payload_bits = _mm256_set1_epi8(0x7f);
    __m256i lanes = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(bytes), four_from_each);

    /* `ends` has the top bit of each byte that ends a varint. Less one, it is all ones below the
     * first of those bits and unchanged above, where the payload bits are zeros. */
    __m256i ends = _mm256_andnot_si256(lanes, _mm256_set1_epi8(-0x80));
    __m256i own = _mm256_and_si256(_mm256_sub_epi32(ends, _mm256_set1_epi32(1)), payload_bits);
    __m256i sevens = _mm256_and_si256(lanes, own);

    /* Weigh pairs of bytes by 1 and 2^7, then pairs of those by 1 and 2^14. */
    __m256i fourteens = _mm256_maddubs_epi16(_mm256_set1_epi16(-0x7fff), sevens);
    return _mm256_madd_epi16(fourteens, _mm256_set1_epi32(0x40000001));
}

AVX2 uint32_t pl_decode_packed_avx2(pl_str run, pl_ref *out)
{
    if (run.data[run.size - 1] >= 0x80)
        return 0;

    pl_ref *next = out;
    unsigned carried = 0; /* whether the byte before this step continues into it */
    unsigned too_long = 0;
    for (size_t at = 0; at < run.size; at += 8) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(run.data + at));
        unsigned continues = (unsigned)_mm_movemask_epi8(bytes);
        unsigned in_run = (1U << PL_MIN(run.size - at, 8)) - 1;
        unsigned starts = ~(continues << 1 | carried) & in_run;
        unsigned twice = continues & continues >> 1;
        too_long |= twice & twice >> 2 & starts;
        carried = continues >> 7 & 1;

        __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&positions[starts]));
        _mm256_storeu_si256((__m256i *)next,
                            _mm256_permutevar8x32_epi32(decode_at_each_byte(bytes), order));
        next += __builtin_popcount(starts);
    }
    return too_long ? 0 : (uint32_t)(next - out);
}

#endif
