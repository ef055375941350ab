/* The bytes that the fields of a pprof take. Each has a tag of one byte. */
#ifndef PL_RULES_PYROSCOPE_EVIDENCE_WIRE_SIZE_H
#define PL_RULES_PYROSCOPE_EVIDENCE_WIRE_SIZE_H

#include "base/base.h"

PL_INLINE uint64_t pl_varint_bytes(uint64_t number)
{
#if defined(__GNUC__)
    /* For up to 64 bits, 9/64 is near enough to 1/7. */
    return ((unsigned)(63 ^ __builtin_clzll(number | 1)) * 9 + 73) / 64;
#else
    uint64_t size = 1;
    while (number >>= 7)
        size++;
    return size;
#endif
}

PL_INLINE uint64_t pl_number_bytes(uint64_t number)
{
    return number ? 1 + pl_varint_bytes(number) : 0;
}

PL_INLINE uint64_t pl_message_bytes(uint64_t size)
{
    return PL_LIKELY(size < 1 << 7) ? 2 + size : 1 + pl_varint_bytes(size) + size;
}

PL_INLINE uint64_t pl_packed_bytes(uint64_t size)
{
    return size ? pl_message_bytes(size) : 0;
}

#endif
