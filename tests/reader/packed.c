/* The vectorised decoder of packed runs, at the very edges of the memory that it is promised. */
#include "proto/packed.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/generate.h"
#include "support/run.h"

#if PL_HAS_AVX2_PATH

enum {
    LONGEST_RUN = 72, /* varints: several steps of the kernel at any size */
    ALIGNMENTS = 8,
};

/* The bytes around the run are noise, which must not show in the result. */
static uint32_t decode(dice *d, bytes run, size_t alignment, const pl_ref **out)
{
    size_t size = alignment + run.size + PL_PACKED_OVERREAD;
    uint8_t *block = release_with_scope(malloc(size), free);
    for (size_t i = 0; i < size; i++)
        block[i] = (uint8_t)roll(d);
    memcpy(block + alignment, run.data, run.size);

    size_t count = 0;
    for (size_t i = 0; i < run.size; i++)
        count += run.data[i] < 0x80;
    pl_ref *refs = release_with_scope(malloc((count + PL_PACKED_OVERWRITE) * sizeof *refs), free);
    *out = refs;
    return pl_decode_packed_avx2((pl_str){block + alignment, run.size}, refs);
}

/* A `size` of 0 mixes sizes, and pads some. */
static void check_run(dice *d, size_t count, size_t size, size_t alignment)
{
    pl_ref expected[LONGEST_RUN];
    builder run = {0};
    for (size_t i = 0; i < count; i++) {
        expected[i] = (pl_ref)roll_varint(d, size ? size : roll_between(d, 1, 4));
        if (size <= 1 && one_in(d, 8))
            expected[i] = 0;
        put_varint(&run, expected[i], size == 0 && one_in(d, 4) ? roll_between(d, 2, 4) : 1);
    }
    const pl_ref *seen;
    assert_int_equal(decode(d, built(&run), alignment, &seen), count);
    assert_memory_equal(seen, expected, count * sizeof *seen);
}

static void check_all_runs(dice *d)
{
    for (size_t count = 1; count <= LONGEST_RUN; count++)
        for (size_t size = 0; size <= 4; size++)
            for (size_t alignment = 0; alignment < ALIGNMENTS; alignment++)
                check_run(d, count, size, alignment);
}

TEST(runs_of_every_length_size_and_alignment_decode)
{
    for_each_seed(4, check_all_runs);
}

static void check_declined(dice *d)
{
    const pl_ref *seen;
    for (size_t before = 0; before < 70; before++) {
        for (size_t size = 2; size <= 10; size++) {
            builder run = {0};
            for (size_t i = 0; i < before; i++)
                put_byte(&run, 1);
            put_varint(&run, roll_varint(d, size), 1);

            size_t after = roll_below(d, 10);
            for (size_t i = 0; i < after; i++)
                put_byte(&run, 1);
            assert_int_equal(decode(d, built(&run), 0, &seen), size <= 4 ? before + 1 + after : 0);
        }
    }
}

TEST(long_varints_are_left_to_the_portable_decoder)
{
    for_each_seed(10, check_declined);
}

/* The library's caller promises no bytes past the input. The last frame dangles, so the finding
 * shows that the run was read to its end. */
TEST(a_run_near_the_end_of_the_input_is_read_within_it)
{
    for (size_t count = 1; count < 20; count++) {
        for (size_t tail = 0; tail <= PL_PACKED_OVERREAD + 1; tail++) {
            builder out = {0};
            put(&out, serialize(small_profile()));
            put(&out, (bytes){(const uint8_t[]){0x12, (uint8_t)(4 + count), 0x10, 5, 0x0a,
                                                (uint8_t)count},
                              6});
            for (size_t i = 1; i <= count; i++)
                put_byte(&out, i < count ? 1 : 99);
            if (tail > 1) {
                put(&out, (bytes){(const uint8_t[]){0x32, (uint8_t)(tail - 2)}, 2});
                put(&out, slice(LITERAL("the text of a string that is long enough for any tail"), 0,
                                tail - 2));
            }
            const proflint_finding *finding =
                expect_only(validate(NULL, built(&out)), "index/dangling-location");
            assert_string_equal(finding->path, text_of("sample[0].location_id[%zu]", count - 1));
            assert_int_equal(finding->count, 1);
            end_scope();
        }
    }
}

#endif

int main(void)
{
#if PL_HAS_AVX2_PATH
    const struct CMUnitTest tests[] = {
        CASE(runs_of_every_length_size_and_alignment_decode),
        CASE(long_varints_are_left_to_the_portable_decoder),
        CASE(a_run_near_the_end_of_the_input_is_read_within_it),
    };
    if (__builtin_cpu_supports("avx2"))
        return cmocka_run_group_tests(tests, NULL, NULL);
#endif
    puts("SKIPPED: this processor has no AVX2");
    return EXIT_SKIPPED;
}
