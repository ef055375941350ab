/* The verdicts of pprof and pgo are those of the real go tool pprof and go tool preprofile. */
#include <glob.h>
#include <stdio.h>

#include "support/faults.h"
#include "support/generate.h"
#include "support/mutants.h"
#include "support/peer.h"
#include "support/rewire.h"

static struct {
    size_t files;
    size_t taken;
    size_t repaired;
} tally;

static void compare(bytes file)
{
    peer_outcome seen = expect_peers_agree(file);
    tally.files++;
    tally.taken += seen.is_taken;
    tally.repaired += seen.is_repaired;
}

/* Agreement means little if the tools refuse everything, or nothing. */
static void expect_variety(void)
{
    printf("%zu files: %zu taken by both, %zu repaired\n", tally.files, tally.taken,
           tally.repaired);
    if (has_peer() && tally.files >= 50)
        assert_true(tally.taken > 0 && tally.taken < tally.files && tally.repaired > 0);
    memset(&tally, 0, sizeof tally);
}

/* Makes it one that the compiler can use, with few enough start lines that each one matters. */
static bytes as_cpu_profile(dice *d, Profile *profile)
{
    types_list all = types(profile);
    if (all.count > 0) {
        ValueType *type = all.at[roll_below(d, all.count)];
        PB(ValueType_set_type)(type, add_string(profile, "samples"));
        PB(ValueType_set_unit)(type, add_string(profile, "count"));
    }
    size_t odds = one_in(d, 3) ? 4 : 1;
    EACH (i, functions(profile))
        PB(Function_set_start_line)(functions(profile).at[i], one_in(d, odds) ? 1 : 0);
    return serialize(profile);
}

static void check_structure(dice *d)
{
    bytes payload = as_cpu_profile(d, generate_profile(d));
    if (one_in(d, 3))
        payload = rewire(d, &pprof_shape, payload);
    payload = mutate_structure(d, payload);
    compare(one_in(d, 4) ? gzip(payload) : payload);
}

static void check_delivery(dice *d)
{
    compare(mutate_delivery(d, as_cpu_profile(d, generate_profile(d))));
}

static void check_faults(dice *d)
{
    compare(generate_faulty_profile(d, one_in(d, 4)).input);
}

/* CTest runs this in the build's folder `tests`. */
TEST(every_example)
{
    glob_t found;
    assert_int_equal(glob("../corpus/*.pb", 0, NULL, &found), 0);
    assert_int_equal(glob("../corpus/*/*.pb", GLOB_APPEND, NULL, &found), 0);
    assert_int_equal(glob("../corpus/*/*.json", GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        add_context("%s", found.gl_pathv[i]);
        compare(read_file(found.gl_pathv[i]));
        end_scope();
    }
    globfree(&found);
    expect_variety();
}

TEST(changed_structure)
{
    for_each_seed(120, check_structure);
    expect_variety();
}

TEST(changed_bytes)
{
    for_each_seed(80, check_delivery);
    expect_variety();
}

TEST(planted_faults)
{
    for_each_seed(20, check_faults);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(every_example), CASE(changed_structure),
                                       CASE(changed_bytes), CASE(planted_faults)};
    return exit_status_with_peer(cmocka_run_group_tests(tests, NULL, NULL));
}
