#include "report/view/amount.h"

typedef struct pl_unit_step {
    const char *suffix; /* NULL after the last */
    double size;
} pl_unit_step;

static const pl_unit_step times[] = {{"ns", 1},  {"us", 1e3},   {"ms", 1e6},
                                     {"s", 1e9}, {"h", 3600e9}, {0}};
static const pl_unit_step sizes[] = {
    {"B", 1},        {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30},
    {"TiB", 0x1p40}, {"PiB", 0x1p50}, {"EiB", 0x1p60}, {0}};

static const struct {
    pl_scale scale;
    const char *spellings[7];
} units[] = {
    {{times, 1}, {"nanoseconds", "nanosecond", "ns", "nanos", "nsec", "Nanoseconds"}},
    {{times, 1e3}, {"microseconds", "microsecond", "us", "micros", "usec", "\xc2\xb5s"}},
    {{times, 1e6}, {"milliseconds", "millisecond", "ms", "millis", "msec", "Milliseconds"}},
    {{times, 1e9}, {"seconds", "second", "s", "sec", "secs", "Seconds"}},
    {{sizes, 1}, {"bytes", "byte", "B", "By", "Bytes"}},
    {{sizes, 0x1p10}, {"kilobytes", "kilobyte", "kb", "kB", "KB", "KiB"}},
    {{sizes, 0x1p20}, {"megabytes", "megabyte", "mb", "MB", "MiB"}},
};

double pl_approximate(pl_sum sum)
{
    pl_sum size = pl_absolute(sum);
    double value = (double)size.high * 0x1p64 + (double)size.low;
    return pl_is_negative(sum) ? -value : value;
}

/* A figure is written from its end. */
typedef struct draft {
    pl_figure figure;
    size_t start;
} draft;

static draft ending_in(const char *suffix)
{
    draft d = {.start = sizeof d.figure.text - 1 - strlen(suffix)};
    memcpy(d.figure.text + d.start, suffix, strlen(suffix));
    return d;
}

static void prepend(draft *d, char character)
{
    d->figure.text[--d->start] = character;
}

/* Divides by ten, 32 bits at a time. */
static void prepend_last_digit(draft *d, pl_sum *sum)
{
    if (PL_LIKELY(sum->high == 0)) {
        prepend(d, (char)('0' + sum->low % 10));
        sum->low /= 10;
        return;
    }
    uint64_t upper = (sum->high % 10) << 32 | sum->low >> 32;
    uint64_t lower = (upper % 10) << 32 | (sum->low & UINT32_MAX);
    *sum = (pl_sum){.low = (upper / 10) << 32 | lower / 10, .high = sum->high / 10};
    prepend(d, (char)('0' + lower % 10));
}

static pl_figure complete(draft *d, pl_sum size, bool is_negative)
{
    do
        prepend_last_digit(d, &size);
    while (!pl_is_zero(size));
    if (is_negative)
        prepend(d, '-');
    memmove(d->figure.text, d->figure.text + d->start, sizeof d->figure.text - d->start);
    return d->figure;
}

pl_figure pl_exact_figure(pl_sum sum)
{
    draft d = ending_in("");
    return complete(&d, pl_absolute(sum), pl_is_negative(sum));
}

/* `size` is not negative, and its hundredths fit 128 bits. */
static pl_figure with_hundredths(double size, bool is_negative, const char *suffix)
{
    double rounded = 100 * size + 0.5;
    pl_sum hundredths = {.high = (uint64_t)(rounded / 0x1p64)};
    hundredths.low = (uint64_t)(rounded - (double)hundredths.high * 0x1p64);
    draft d = ending_in(suffix);
    prepend_last_digit(&d, &hundredths);
    prepend_last_digit(&d, &hundredths);
    prepend(&d, '.');
    return complete(&d, hundredths, is_negative);
}

pl_scale pl_scale_of(pl_str unit)
{
    for (size_t i = 0; i < PL_COUNT_OF(units); i++)
        if (pl_str_is_one_of(unit, units[i].spellings))
            return units[i].scale;
    return (pl_scale){0};
}

pl_figure pl_human_figure(pl_sum sum, pl_scale scale)
{
    if (!scale.steps || pl_is_zero(sum))
        return pl_exact_figure(sum);
    double size = pl_approximate(pl_absolute(sum)) * scale.factor;
    const pl_unit_step *step = scale.steps;
    while (step[1].suffix && size >= step[1].size)
        step++;
    if (step != scale.steps)
        return with_hundredths(size / step->size, pl_is_negative(sum), step->suffix);
    draft d = ending_in(step->suffix);
    return complete(&d, pl_absolute(sum), pl_is_negative(sum));
}

pl_figure pl_share_figure(pl_sum part, pl_sum whole)
{
    double share =
        pl_is_zero(whole) ? 0 : 100 * pl_approximate(pl_absolute(part)) / pl_approximate(whole);
    return with_hundredths(share, pl_is_negative(part), "%");
}
