/* Each target holds for its seeds, and for the inputs that once broke it. */
#include "fuzz/mutator.h"
#include "fuzz/seeds.h"
#include "support/pprof.h"

static const fuzz_target *target;
static size_t seed_count;

static void run_seed(bytes seed)
{
    seed_count++;
    target->run(exact_copy(seed));
}

static void replay(void **state)
{
    target = *state;
    seed_count = 0;
    sow_all(target, run_seed);
    assert_int_not_equal(seed_count, 0);
}

TEST(the_mutator_changes_profiles_and_mostly_keeps_them_readable)
{
    const size_t count = 200;
    size_t readable_changes = 0;
    for (size_t i = 0; i < count; i++) {
        void *mutator = release_with_scope(afl_custom_init(NULL, (unsigned)i), afl_custom_deinit);
        bytes profile = read_example("showcase.pb");
        bytes input = exact_copy(join(LITERAL("repair\n"), profile));
        uint8_t *data;
        size_t size = afl_custom_fuzz(mutator, input.data, input.size, &data, input.data,
                                      input.size, SIZE_MAX);
        bytes mutant = {data, size};
        structure_target.run(mutant);
        take_line(&mutant);
        readable_changes += !same_bytes(mutant, profile) && try_parse(mutant);
        end_scope();
    }
    assert_in_range(readable_changes, count / 2, count);
}

int main(void)
{
    const struct CMUnitTest of_mutator[] = {
        CASE(the_mutator_changes_profiles_and_mostly_keeps_them_readable)};
    int failures = cmocka_run_group_tests(of_mutator, NULL, NULL);
    for (const fuzz_target *const *each = fuzz_targets; *each; each++) {
        const struct CMUnitTest tests[] = {{(*each)->name, replay, NULL, end_test, (void *)*each}};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures > 0;
}
