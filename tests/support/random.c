#include "support/random.h"

#include <stdlib.h>

void for_each_seed(size_t count, void (*run)(dice *d))
{
    const char *first_text = getenv("PROFLINT_TEST_SEED");
    const char *scale_text = getenv("PROFLINT_TEST_SCALE");
    uint64_t first = first_text ? strtoull(first_text, NULL, 0) : 1;
    double scale = scale_text ? strtod(scale_text, NULL) : 1;
    EXPECT(scale > 0, "PROFLINT_TEST_SCALE must be a positive number");

    for (uint64_t i = 0; (double)i < (double)count * scale; i++) {
        dice d = {scramble(first + i)};
        add_context("PROFLINT_TEST_SEED=%" PRIu64, first + i);
        run(&d);
        end_scope();
    }
}

uint64_t scramble(uint64_t number)
{
    number = (number ^ number >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    number = (number ^ number >> 27) * UINT64_C(0x94d049bb133111eb);
    return number ^ number >> 31;
}

uint64_t roll(dice *d)
{
    d->state += UINT64_C(0x9e3779b97f4a7c15);
    return scramble(d->state);
}

uint64_t roll_between(dice *d, uint64_t least, uint64_t most)
{
    uint64_t width = most - least + 1;
    return width == 0 ? roll(d) : least + roll(d) % width;
}

size_t roll_below(dice *d, size_t end)
{
    EXPECT(end > 0, "there is nothing to choose from");
    return (size_t)(roll(d) % end);
}

bool one_in(dice *d, size_t count)
{
    return roll_below(d, count) == 0;
}

uint64_t roll_varint(dice *d, size_t size)
{
    uint64_t least = UINT64_C(1) << 7 * (size - 1);
    uint64_t most = size == 10 ? UINT64_MAX : (least << 7) - 1;
    if (one_in(d, 8))
        return one_in(d, 2) ? least : most;
    return roll_between(d, least, most);
}

size_t *roll_order(dice *d, size_t count)
{
    size_t *order = NEW(size_t, count);
    for (size_t i = 0; i < count; i++) {
        size_t other = roll_below(d, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

bytes mutate(dice *d, bytes input)
{
    static const uint8_t telling[] = {0, 1, 0x7f, 0x80, 0xff};
    size_t at = roll_below(d, input.size);
    size_t end = (size_t)roll_between(d, at, at + 16 < input.size ? at + 16 : input.size);
    switch (roll_below(d, 8)) {
    case 0:
        return join(slice(input, 0, at), slice(input, end, input.size));
    case 1:
        return join(slice(input, 0, end), slice(input, at, input.size));
    case 2:
        return with_byte(input, at, (uint8_t)roll(d));
    case 3:
        return with_byte(input, at, PICK(d, telling));
    default:
        return with_byte(input, at, (uint8_t)(input.data[at] ^ 1U << roll_below(d, 8)));
    }
}
