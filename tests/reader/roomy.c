/* The readers that test for no end, against the one that does. */
#include "proto/roomy.h"

#include "support/generate.h"
#include "support/run.h"

static void check_varint(const uint8_t *start)
{
    bool (*const readers[])(const uint8_t **, uint64_t *) = {
        pl_read_long_varint, pl_read_steady_varint, pl_read_erratic_varint, pl_read_length};
    const uint8_t *end = start;
    uint64_t expected = 0;
    bool is_sound = pl_read_varint(&end, start + PL_LONGEST_VARINT, &expected) == PL_WIRE_OK;
    for (size_t i = 0; i < PL_COUNT_OF(readers); i++) {
        const uint8_t *at = start;
        uint64_t value = 0;
        bool is_taken = is_sound && (readers[i] != pl_read_length || expected <= INT32_MAX);
        assert_int_equal(readers[i](&at, &value), is_taken);
        assert_true(!is_taken || (at == end && value == expected));
    }
}

static void check_every_length(dice *d)
{
    for (size_t continued = 0; continued <= PL_LONGEST_VARINT; continued++) {
        uint8_t room[PL_LONGEST_VARINT];
        for (size_t i = 0; i < sizeof room; i++) {
            uint8_t any = one_in(d, 4) ? 0 : (uint8_t)roll(d);
            room[i] = i < continued ? any | 0x80 : i == continued ? any & 0x7f : any;
        }
        check_varint(room);
    }
}

TEST(varints_of_every_length_and_too_long_ones_are_read_alike)
{
    for_each_seed(2000, check_every_length);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(varints_of_every_length_and_too_long_ones_are_read_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
