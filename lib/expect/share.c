#include "lib/expect/share.h"

#include "base/buffer.h"
#include "report/view/amount.h"

enum {
    SHARE_BITS = 20,
    PERCENT = PL_WHOLE_SHARE / 100,
    SHOWN_STEP = PERCENT / 100,
};

static pl_sum times(pl_sum sum, uint32_t factor)
{
    pl_sum product = {0};
    for (; factor > 0; factor >>= 1) {
        if (factor & 1)
            pl_sum_add_sum(&product, sum);
        pl_sum_add_sum(&sum, sum);
    }
    return product;
}

static pl_sum half_of(pl_sum sum)
{
    return (pl_sum){.low = sum.low >> 1 | sum.high << 63, .high = sum.high >> 1};
}

/* As qsort() wants. Only a whole of over 2^107 loses its last bits. */
static int compare(pl_fraction found, uint32_t share)
{
    while (found.whole.high >> (63 - SHARE_BITS))
        found = (pl_fraction){half_of(found.part), half_of(found.whole)};
    return pl_compare_magnitudes(times(found.part, PL_WHOLE_SHARE), times(found.whole, share));
}

bool pl_exceeds_share(pl_fraction found, pl_wanted_share wanted)
{
    return wanted.has_max && compare(found, wanted.max) > 0;
}

bool pl_meets_share(pl_fraction found, pl_wanted_share wanted)
{
    if (pl_is_zero(found.whole) || pl_exceeds_share(found, wanted))
        return false;
    if (wanted.has_min)
        return compare(found, wanted.min) >= 0;
    return wanted.has_max || !pl_is_zero(found.part);
}

uint64_t pl_take_share(uint64_t amount, uint32_t share)
{
    return amount / PL_WHOLE_SHARE * share + amount % PL_WHOLE_SHARE * share / PL_WHOLE_SHARE;
}

static const char *percentage(uint32_t share, pl_arena *arena)
{
    unsigned decimals = share % PERCENT;
    int digits = 4;
    for (; decimals > 0 && decimals % 10 == 0; decimals /= 10)
        digits--;
    return decimals > 0 ? pl_format(arena, "%u.%0*u%%", share / PERCENT, digits, decimals)
                        : pl_format(arena, "%u%%", share / PERCENT);
}

const char *pl_describe_share(pl_wanted_share wanted, pl_arena *arena)
{
    const char *min = percentage(wanted.min, arena);
    const char *max = percentage(wanted.max, arena);
    if (wanted.has_min && wanted.has_max)
        return pl_format(arena, "%s to %s", min, max);
    if (wanted.has_max)
        return pl_format(arena, "at most %s", max);
    return wanted.has_min ? pl_format(arena, "at least %s", min) : "more than 0%";
}

const char *pl_describe_fraction(pl_fraction found, pl_wanted_share wanted, pl_arena *arena)
{
    uint32_t steps = 0;
    for (uint32_t bit = 1U << SHARE_BITS; bit > 0; bit >>= 1)
        if (steps + bit <= PL_WHOLE_SHARE / SHOWN_STEP &&
            compare(found, (steps + bit) * SHOWN_STEP) >= 0)
            steps += bit;
    steps += pl_exceeds_share(found, wanted) && compare(found, steps * SHOWN_STEP) > 0;
    return percentage(steps * SHOWN_STEP, arena);
}
