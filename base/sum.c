#include "base/sum.h"

enum {
    LONGEST_TEXT = sizeof "-170141183460469231731687303715884105728",
};

static double to_double(pl_sum sum)
{
    return (double)sum.high * 0x1p64 + (double)sum.low;
}

double pl_sum_percent(pl_sum part, pl_sum whole)
{
    if (pl_sum_equal(whole, (pl_sum){0}))
        return 0;
    return to_double(part) >= to_double(whole)
               ? 100
               : PL_MIN(100 * to_double(part) / to_double(whole), 100);
}

/* Divides by ten, 32 bits at a time, and returns the remainder. */
static unsigned take_last_digit(pl_sum *sum)
{
    uint64_t upper = (sum->high % 10) << 32 | sum->low >> 32;
    uint64_t lower = (upper % 10) << 32 | (sum->low & UINT32_MAX);
    *sum = (pl_sum){.low = (upper / 10) << 32 | lower / 10, .high = sum->high / 10};
    return (unsigned)(lower % 10);
}

const char *pl_sum_text(pl_arena *arena, pl_sum sum)
{
    bool is_negative = sum.high >> 63;
    if (is_negative)
        sum = (pl_sum){.low = 0 - sum.low, .high = ~sum.high + (sum.low == 0)};

    char *text = PL_NEW(arena, char, LONGEST_TEXT) + LONGEST_TEXT - 1;
    do
        *--text = (char)('0' + take_last_digit(&sum));
    while (sum.low != 0 || sum.high != 0);
    if (is_negative)
        *--text = '-';
    return text;
}
