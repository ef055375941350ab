/* Signed sums, and how people read them. */
#ifndef PL_REPORT_VIEW_AMOUNT_H
#define PL_REPORT_VIEW_AMOUNT_H

#include "base/sum.h"

static inline bool pl_is_zero(pl_sum sum)
{
    return (sum.low | sum.high) == 0;
}

static inline bool pl_is_negative(pl_sum sum)
{
    return sum.high >> 63;
}

static inline pl_sum pl_absolute(pl_sum sum)
{
    return pl_is_negative(sum) ? (pl_sum){0 - sum.low, ~sum.high + (sum.low == 0)} : sum;
}

/* Of |a| and |b|, as qsort() wants. */
static inline int pl_compare_magnitudes(pl_sum a, pl_sum b)
{
    if ((a.high | b.high) == 0)
        return PL_COMPARE(a.low, b.low);
    a = pl_absolute(a);
    b = pl_absolute(b);
    return a.high != b.high ? PL_COMPARE(a.high, b.high) : PL_COMPARE(a.low, b.low);
}

double pl_approximate(pl_sum sum);

/* Enough for any of the texts below. */
typedef struct pl_figure {
    char text[48];
} pl_figure;

/* Exactly, in decimal. */
pl_figure pl_exact_figure(pl_sum sum);

/* How the values of a unit are written. */
typedef struct pl_scale {
    const struct pl_unit_step *steps; /* NULL for a plain number */
    double factor;                    /* from the unit to the smallest step */
} pl_scale;

pl_scale pl_scale_of(pl_str unit);

/* Such as "1.50s", "12.25MiB" or "1207". Nothing here depends on the locale. */
pl_figure pl_human_figure(pl_sum sum, pl_scale scale);

/* Such as "-12.50%". */
pl_figure pl_share_figure(pl_sum part, pl_sum whole);

#endif
