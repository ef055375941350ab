/* Seeded cases. PROFLINT_TEST_SEED sets the first seed, so a failure's seed repeats it at once, and
 * PROFLINT_TEST_SCALE multiplies the number of cases. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include "support/bytes.h"

/* A copy repeats the original's draws. */
typedef struct dice {
    uint64_t state;
} dice;

/* Runs about `count` cases, each with its own seed and scope. */
void for_each_seed(size_t count, void (*run)(dice *d));

/* A bijection that spreads every bit. */
uint64_t scramble(uint64_t number);

uint64_t roll(dice *d);

/* From `least` to `most`, both included. */
uint64_t roll_between(dice *d, uint64_t least, uint64_t most);
size_t roll_below(dice *d, size_t end);
bool one_in(dice *d, size_t count);

/* A number whose varint has exactly `size` bytes, from 1 to 10. It is not 0. */
uint64_t roll_varint(dice *d, size_t size);

/* The numbers below `count`, shuffled. */
size_t *roll_order(dice *d, size_t count);

/* `input`, which is not empty, with a byte changed or a few dropped or repeated. */
bytes mutate(dice *d, bytes input);

#define PICK(d, array) ((array)[roll_below(d, COUNT_OF(array))])

#endif
