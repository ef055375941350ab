/* Varints, read with no test of where the bytes end. PL_LONGEST_VARINT of them must be there. Each
 * function advances *at, or returns false for a varint that is too long. */
#ifndef PL_PROTO_ROOMY_H
#define PL_PROTO_ROOMY_H

#include "base/wire.h"

/* With no branch on a length of up to eight bytes. */
PL_INLINE bool pl_read_long_varint(const uint8_t **at, uint64_t *value)
{
    const uint64_t tops = UINT64_C(0x8080808080808080);
    const uint8_t *start = *at;
    uint64_t word = pl_read_fixed64(start);
    uint64_t ends = ~word & tops;
    word &= (ends - 1) & ~tops;
    word = (word & UINT64_C(0x007f007f007f007f)) | (word >> 1 & UINT64_C(0x3f803f803f803f80));
    word = (word & UINT64_C(0x00003fff00003fff)) | (word >> 2 & UINT64_C(0x0fffc0000fffc000));
    *value = (word & 0x0fffffff) | (word >> 32 << 28);
    if (PL_LIKELY(ends)) {
        *at = start + pl_lowest_bit(ends) / 8 + 1;
        return true;
    }
    *value |= (uint64_t)(start[8] & 0x7f) << 56 | (uint64_t)(start[8] >> 7 & start[9]) << 63;
    *at = start + 9 + (start[8] >> 7);
    return (start[8] & start[9]) < 0x80;
}

/* For one that is mostly as long as the last of its kind, as ids and indices are. */
PL_INLINE bool pl_read_steady_varint(const uint8_t **at, uint64_t *value)
{
    const uint8_t *start = *at;
    uint64_t first = start[0];
    if (first < 0x80) {
        *value = first;
        *at = start + 1;
    } else if (start[1] < 0x80) {
        *value = first + ((uint64_t)start[1] << 7) - 0x80;
        *at = start + 2;
    } else if (PL_LIKELY(start[2] < 0x80)) {
        *value = first + ((uint64_t)start[1] << 7) + ((uint64_t)start[2] << 14) - 0x4080;
        *at = start + 3;
    } else {
        return pl_read_long_varint(at, value);
    }
    return true;
}

/* For one that is one byte or two by chance, as line numbers are. */
PL_INLINE bool pl_read_erratic_varint(const uint8_t **at, uint64_t *value)
{
    const uint8_t *start = *at;
    uint64_t first = start[0];
    uint64_t continues = first >> 7;
    uint64_t second = start[1] & -continues;
    if (second >= 0x80)
        return pl_read_long_varint(at, value);
    *value = (first & 0x7f) | second << 7;
    *at = start + 1 + continues;
    return true;
}

/* For a length, which is too long from 2 GiB on. */
PL_INLINE bool pl_read_length(const uint8_t **at, uint64_t *value)
{
    if (PL_UNLIKELY(**at >= 0x80))
        return pl_read_steady_varint(at, value) && *value <= INT32_MAX;
    *value = *(*at)++;
    return true;
}

#endif
