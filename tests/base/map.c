#include "base/map.h"

#include "base/fixture.h"
#include "support/random.h"

/* Keys are multiples of a stride: dense, apart only in their high bits, or scattered. */
static void check_map(dice *d)
{
    uint64_t strides[] = {1, UINT64_MAX, UINT64_C(1) << 32, UINT64_C(1) << 50, roll(d) | 1};
    uint64_t stride = PICK(d, strides);
    uint32_t count = (uint32_t)roll_below(d, 3000);
    pl_map map = pl_map_new(new_arena(), one_in(d, 2) ? 0 : count);

    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(pl_map_get(&map, i * stride), 0);
        assert_int_equal(pl_map_add(&map, i * stride, i + 1), i + 1);
    }
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(pl_map_add(&map, i * stride, UINT32_MAX), i + 1);
        assert_int_equal(pl_map_get(&map, i * stride), i + 1);
        assert_int_equal(pl_map_get(&map, (count + i) * stride), 0);
    }
    assert_int_equal(map.count, count);
}

TEST(a_key_keeps_its_first_value_as_the_map_grows)
{
    for_each_seed(40, check_map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(a_key_keeps_its_first_value_as_the_map_grows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
