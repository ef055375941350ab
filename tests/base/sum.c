#include "base/sum.h"

#include "base/fixture.h"
#include "support/meaning.h"
#include "support/random.h"

static void check_sums(dice *d)
{
    static const int64_t edges[] = {0, 1, -1, INT64_MAX, INT64_MIN};
    pl_arena *arena = new_arena();
    pl_sum sum = {0};
    wide expected = 0;
    for (int step = 0; step < 100; step++) {
        int64_t value = one_in(d, 2) ? PICK(d, edges) : (int64_t)roll(d);
        pl_sum before = sum;
        size_t operation = roll_below(d, 5);
        if (operation < 2) {
            pl_sum_add(&sum, value);
            expected += value;
        } else if (operation < 4) {
            pl_sum_subtract(&sum, value);
            expected -= value;
        } else {
            pl_sum_add_magnitude(&sum, value);
            expected += value < 0 ? -(wide)value : value;
        }
        assert_string_equal(pl_sum_text(arena, sum), wide_text(expected));
        assert_int_equal(pl_sum_fits_int64(sum), expected >= INT64_MIN && expected <= INT64_MAX);
        assert_int_equal(pl_sum_equal(sum, before), value == 0);
    }
}

TEST(sums_match_128_bit_arithmetic)
{
    for_each_seed(100, check_sums);
}

TEST(the_ends_of_the_range_print)
{
    pl_arena *arena = new_arena();
    assert_string_equal(pl_sum_text(arena, (pl_sum){UINT64_MAX, INT64_MAX}),
                        "170141183460469231731687303715884105727");
    assert_string_equal(pl_sum_text(arena, (pl_sum){0, UINT64_C(1) << 63}),
                        "-170141183460469231731687303715884105728");
}

TEST(shares_are_percentages)
{
    assert_true(pl_sum_percent((pl_sum){1, 0}, (pl_sum){10, 0}) == 10);
    assert_true(pl_sum_percent((pl_sum){0, 1}, (pl_sum){0, 4}) == 25);
    assert_true(pl_sum_percent((pl_sum){0}, (pl_sum){0}) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(sums_match_128_bit_arithmetic),
        CASE(the_ends_of_the_range_print),
        CASE(shares_are_percentages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
