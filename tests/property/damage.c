/* No bytes crash the library, and whatever repair writes conforms. */
#include "support/faults.h"
#include "support/generate.h"
#include "support/run.h"

static proflint_options *roll_options(dice *d)
{
    proflint_options *options = new_options();
    proflint_options_set_switch(options, PROFLINT_LOSSY, one_in(d, 2));
    proflint_options_set_switch(options, PROFLINT_COMPACT, one_in(d, 3));
    proflint_options_set_switch(options, PROFLINT_NOTES, one_in(d, 3));
    proflint_options_set_max_loss(options, 100);
    return options;
}

static void check_any_bytes(const proflint_options *options, bytes input)
{
    const proflint_report *verdict = validate(options, input);
    assert_non_null(strstr(rendered(verdict, PROFLINT_STYLE_JSON),
                           proflint_report_ok(verdict) ? "\"ok\":true" : "\"ok\":false"));
    if (proflint_report_ok(verdict))
        parse_conforming(input);

    const proflint_report *report = repair(options, input);
    if (proflint_report_ok(report) || proflint_report_ok(verdict))
        expect_repaired(report, options);
    else
        expect_refused(report);
}

static void check_mutations(dice *d)
{
    bytes original =
        one_in(d, 2) ? generate_payload(d) : generate_faulty_profile(d, one_in(d, 4)).input;
    for (int i = 0; i < 6; i++) {
        bytes input = mutate(d, original);
        while (one_in(d, 2))
            input = mutate(d, input);
        check_any_bytes(roll_options(d), input);
    }
}

TEST(mutated_profiles_are_repaired_or_refused)
{
    for_each_seed(300, check_mutations);
}

static void check_cuts(dice *d)
{
    bytes payload;
    do
        payload = generate_payload(d);
    while (payload.size > 1000);
    for (size_t size = 0; size < payload.size; size++) {
        bytes cut = slice(payload, 0, size);
        check_any_bytes(roll_options(d), cut);
        if (!try_parse(cut))
            expect_refused(repair(NULL, cut));
    }
}

TEST(cut_profiles_are_repaired_or_refused)
{
    for_each_seed(2, check_cuts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(mutated_profiles_are_repaired_or_refused),
        CASE(cut_profiles_are_repaired_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
