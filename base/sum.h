/* Exact sums of 64-bit values. */
#ifndef PL_BASE_SUM_H
#define PL_BASE_SUM_H

#include "base/arena.h"

/* A 128-bit number in two's complement. */
typedef struct pl_sum {
    uint64_t low;
    uint64_t high;
} pl_sum;

static inline uint64_t pl_magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

static inline void pl_sum_add(pl_sum *sum, int64_t value)
{
    sum->low += (uint64_t)value;
    sum->high += (uint64_t)(sum->low < (uint64_t)value) - (uint64_t)(value < 0);
}

static inline void pl_sum_subtract(pl_sum *sum, int64_t value)
{
    sum->high += (uint64_t)(value < 0) - (uint64_t)(sum->low < (uint64_t)value);
    sum->low -= (uint64_t)value;
}

static inline void pl_sum_add_magnitude(pl_sum *sum, int64_t value)
{
    sum->low += pl_magnitude(value);
    sum->high += sum->low < pl_magnitude(value);
}

static inline void pl_sum_add_sum(pl_sum *sum, pl_sum other)
{
    sum->low += other.low;
    sum->high += other.high + (sum->low < other.low);
}

static inline void pl_sum_subtract_sum(pl_sum *sum, pl_sum other)
{
    sum->high -= other.high + (sum->low < other.low);
    sum->low -= other.low;
}

static inline bool pl_sum_equal(pl_sum a, pl_sum b)
{
    return a.low == b.low && a.high == b.high;
}

static inline bool pl_sum_fits_int64(pl_sum sum)
{
    return sum.high == 0 - (sum.low >> 63);
}

/* `part` as a percentage of `whole`, at most 100, or 0 if that is 0. Neither is negative. */
double pl_sum_percent(pl_sum part, pl_sum whole);

/* In decimal. */
const char *pl_sum_text(pl_arena *arena, pl_sum sum);

#endif
