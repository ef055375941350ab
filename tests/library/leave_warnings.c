/* PROFLINT_LEAVE_WARNINGS: what such a repair mends, and what it leaves. */
#include "support/faults.h"
#include "support/generate.h"
#include "support/run.h"

static proflint_options *leaving_for(const char *target)
{
    proflint_options *options = options_with(PROFLINT_LEAVE_WARNINGS);
    if (target)
        assert_int_equal(proflint_options_add_targets(options, target), PROFLINT_OK);
    return options;
}

/* Its time is in milliseconds, which is a warning. */
static Profile *misdated(void)
{
    Profile *profile = small_profile();
    PB(Profile_set_period_type)(profile, types(profile).at[0]);
    PB(Profile_set_period)(profile, 1);
    PB(Profile_set_time_nanos)(profile, INT64_C(1700000000000));
    add_sample(profile, 1, 5);
    return profile;
}

TEST(a_warning_is_left_and_says_what_would_mend_it)
{
    Profile *profile = misdated();
    const proflint_report *report = repair(leaving_for(NULL), serialize(profile));
    assert_true(proflint_report_ok(report) && !proflint_report_changed(report));
    assert_string_equal(expect_only(report, "time/wrong-unit")->needs, "--mend-warnings");

    add_sample(profile, 99, 7);
    report = repair(leaving_for(NULL), serialize(profile));
    assert_non_null(find_fix(report, "index/dangling-location"));
    assert_int_equal(PB(Profile_time_nanos)(expect_repaired(report, leaving_for(NULL))),
                     INT64_C(1700000000000));
}

TEST(one_that_is_selected_or_raised_is_mended)
{
    proflint_options *selected = leaving_for(NULL);
    assert_int_equal(proflint_options_select(selected, "time/wrong-unit"), PROFLINT_OK);
    assert_non_null(find_fix(repair(selected, serialize(misdated())), "time/wrong-unit"));
    proflint_options *raised = leaving_for(NULL);
    assert_int_equal(proflint_options_set_severity(raised, "time", PROFLINT_ERROR), PROFLINT_OK);
    assert_non_null(find_fix(repair(raised, serialize(misdated())), "time/wrong-unit"));
}

TEST(so_is_one_that_costs_a_target_data)
{
    Profile *profile = misdated();
    add_sample(profile, 1, -2);
    bytes input = serialize(profile);
    assert_int_equal(proflint_report_verdict(validate(leaving_for("pyroscope"), input), 0)->verdict,
                     PROFLINT_VERDICT_LOSSY);
    const proflint_report *report = repair(leaving_for("pyroscope"), input);
    assert_int_equal(proflint_report_verdict(report, 0)->verdict, PROFLINT_VERDICT_ACCEPTED);
    expect_only(report, "time/wrong-unit");
}

TEST(and_one_that_causes_an_error)
{
    proflint_options *options = leaving_for("pyroscope");
    assert_int_equal(proflint_options_set_now(options, INT64_C(1700000001000000000)), PROFLINT_OK);
    const proflint_report *report = repair(options, serialize(misdated()));
    assert_int_equal(PB(Profile_time_nanos)(expect_repaired(report, options)),
                     INT64_C(1700000000000000000));
}

static void check_faulty(dice *d)
{
    bytes input = generate_faulty_profile(d, false).input;
    const proflint_report *report = repair(leaving_for(NULL), input);
    assert_true(proflint_report_ok(report));
    assert_int_equal(proflint_report_changed(report), !proflint_report_ok(validate(NULL, input)));
    const proflint_finding *fix;
    for (size_t i = 0; (fix = proflint_report_fix(report, i)); i++)
        assert_int_equal(fix->severity, PROFLINT_ERROR);
}

TEST(errors_are_mended_as_ever)
{
    for_each_seed(60, check_faulty);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_warning_is_left_and_says_what_would_mend_it),
        CASE(one_that_is_selected_or_raised_is_mended),
        CASE(so_is_one_that_costs_a_target_data),
        CASE(and_one_that_causes_an_error),
        CASE(errors_are_mended_as_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
