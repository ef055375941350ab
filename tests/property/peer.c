/* The real go tool pprof opens repaired profiles, and sees the totals that were meant. */
#include "support/peer.h"
#include "support/faults.h"
#include "support/run.h"

static void check_opens(dice *d)
{
    bool is_lossy = one_in(d, 5);
    faulty_profile made = generate_faulty_profile(d, is_lossy);
    proflint_options *options = new_options();
    proflint_options_set_switch(options, PROFLINT_LOSSY, is_lossy);
    proflint_options_set_switch(options, PROFLINT_COMPACT, one_in(d, 4));
    proflint_options_set_max_loss(options, 100);

    const proflint_report *report = repair(options, one_in(d, 2) ? gzip(made.input) : made.input);
    expect_repaired(report, options);
    meaning expected = meaning_of(made.expected, NAMES);
    expect_peer_opens(output_of(report), &expected);
}

TEST(repaired_profiles_open)
{
    for_each_seed(60, check_opens);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(repaired_profiles_open)};
    return exit_status_with_peer(cmocka_run_group_tests(tests, NULL, NULL));
}
