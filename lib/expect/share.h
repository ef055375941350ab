/* Shares of a weight, compared exactly. */
#ifndef PL_LIB_EXPECT_SHARE_H
#define PL_LIB_EXPECT_SHARE_H

#include "base/sum.h"

enum {
    PL_WHOLE_SHARE = 1000000, /* shares are in millionths */
};

/* With neither bound, any weight above 0 will do. */
typedef struct pl_wanted_share {
    uint32_t min;
    uint32_t max;
    bool has_min;
    bool has_max;
} pl_wanted_share;

/* Neither is negative. */
typedef struct pl_fraction {
    pl_sum part;
    pl_sum whole;
} pl_fraction;

/* False if the whole is 0, whatever is wanted. */
bool pl_meets_share(pl_fraction found, pl_wanted_share wanted);

/* Whether it has more than is wanted. */
bool pl_exceeds_share(pl_fraction found, pl_wanted_share wanted);

/* So many millionths of `amount`, rounded down. */
uint64_t pl_take_share(uint64_t amount, uint32_t share);

/* Such as "at least 50%". */
const char *pl_describe_share(pl_wanted_share wanted, pl_arena *arena);

/* Such as "49.99%", rounded away from what is wanted so that a miss never reads as a hit. */
const char *pl_describe_fraction(pl_fraction found, pl_wanted_share wanted, pl_arena *arena);

#endif
