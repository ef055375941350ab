/* Severities that the user sets: what they change, and what they must not. */
#include "support/generate.h"
#include "support/run.h"

static proflint_options *grading(const char *rules, proflint_severity severity)
{
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_severity(options, rules, severity), PROFLINT_OK);
    return options;
}

static bytes with_location(uint64_t location)
{
    Profile *profile = small_profile();
    add_sample(profile, 1, 5);
    add_sample(profile, location, 7);
    return serialize(profile);
}

static bytes with_odd_unit(void)
{
    Profile *profile = parse(with_location(1));
    PB(ValueType_set_unit)(types(profile).at[0], add_string(profile, "ns"));
    return serialize(profile);
}

TEST(a_raised_note_runs_and_is_fixed)
{
    expect_no_findings(validate(NULL, with_odd_unit()));
    proflint_options *options = grading("sample/unit-spelling", PROFLINT_ERROR);
    const proflint_report *report = validate(options, with_odd_unit());
    assert_false(proflint_report_ok(report));
    assert_null(expect_only(report, "sample/unit-spelling")->needs);

    Profile *output = expect_repaired(repair(options, with_odd_unit()), options);
    assert_string_equal(string_at(output, PB(ValueType_unit)(types(output).at[0])), "nanoseconds");
}

static bool finds_odd_unit(proflint_report *report, const proflint_options *options)
{
    bytes input = with_odd_unit();
    assert_int_equal(proflint_validate(report, options, input.data, input.size), PROFLINT_OK);
    return find_finding(report, "sample/unit-spelling") != NULL;
}

TEST(a_report_that_is_used_again_follows_each_change_of_options)
{
    proflint_report *report = new_report();
    proflint_options *options = grading("index", PROFLINT_NOTE);
    assert_false(finds_odd_unit(report, NULL));
    assert_true(finds_odd_unit(report, options_with(PROFLINT_NOTES)));
    assert_false(finds_odd_unit(report, options));
    assert_int_equal(proflint_options_set_severity(options, "sample", PROFLINT_ERROR), PROFLINT_OK);
    assert_true(finds_odd_unit(report, options));
    assert_false(finds_odd_unit(report, NULL));
}

TEST(a_lowered_finding_shows_only_with_notes)
{
    proflint_options *options = grading("index", PROFLINT_NOTE);
    const proflint_report *report = validate(options, with_location(99));
    assert_true(proflint_report_ok(report));
    expect_no_findings(report);

    assert_int_equal(proflint_options_set_switch(options, PROFLINT_NOTES, true), PROFLINT_OK);
    assert_int_equal(
        expect_finding(validate(options, with_location(99)), "index/dangling-location")->severity,
        PROFLINT_NOTE);
}

TEST(an_id_outranks_its_family_and_the_last_word_stands)
{
    proflint_options *options = grading("index/dangling-location", PROFLINT_NOTE);
    assert_int_equal(
        proflint_options_set_severity(options, "index/dangling-location", PROFLINT_WARNING),
        PROFLINT_OK);
    assert_int_equal(proflint_options_set_severity(options, "index", PROFLINT_NOTE), PROFLINT_OK);
    const proflint_report *report = validate(options, with_location(99));
    assert_int_equal(expect_only(report, "index/dangling-location")->severity, PROFLINT_WARNING);
    assert_true(proflint_report_ok(report));
}

TEST(a_bad_request_changes_nothing)
{
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_severity(options, "index,indx", PROFLINT_NOTE),
                     PROFLINT_BAD_ARGUMENT);
    assert_non_null(strstr(proflint_options_error(options), "did you mean index?"));
    assert_int_equal(proflint_options_set_severity(options, "index", (proflint_severity)3),
                     PROFLINT_BAD_ARGUMENT);
    assert_false(proflint_report_ok(validate(options, with_location(99))));
}

TEST(what_the_reference_reader_refuses_is_fixed_or_stops_a_repair)
{
    Profile *profile = parse(with_location(1));
    PB(Sample_add_value)(samples(profile).at[0], 3, scope_arena());
    for (proflint_severity severity = PROFLINT_NOTE; severity < PROFLINT_ERROR; severity++) {
        proflint_options *options = grading("index/dangling-location,sample/value-count", severity);
        expect_repaired(repair(options, with_location(99)), NULL);

        assert_true(proflint_report_ok(validate(options, serialize(profile))));
        const proflint_report *report = repair(options, serialize(profile));
        expect_refused(report);
        assert_true(expect_only(report, "sample/value-count")->blocks);
    }
}

TEST(a_raised_guess_is_not_applied_unasked)
{
    Profile *profile = parse(with_location(1));
    add_sample(profile, 1, 0);
    bytes input = serialize(profile);
    const proflint_report *report = repair(grading("sample/all-zero", PROFLINT_WARNING), input);
    assert_false(proflint_report_changed(report));
    assert_string_equal(expect_only(report, "sample/all-zero")->needs, "--compact");

    proflint_options *options = grading("sample/all-zero", PROFLINT_ERROR);
    expect_refused(repair(options, input));
    assert_int_equal(proflint_options_select(options, "sample/all-zero"), PROFLINT_OK);
    assert_int_equal(samples(expect_repaired(repair(options, input), options)).count, 2);
}

static void expect_upheld(const char *rule, bytes input)
{
    const proflint_options *options = grading(rule, PROFLINT_NOTE);
    const proflint_report *report = validate(options, input);
    EXPECT(!proflint_report_ok(report), "%s was lifted", rule);
    assert_int_equal(expect_finding(report, rule)->severity, PROFLINT_ERROR);
    expect_refused(repair(options, input));
}

TEST(a_finding_that_stops_other_checks_stays_an_error)
{
    bytes whole = with_location(1);
    expect_upheld("input/empty", LITERAL(""));
    expect_upheld("input/not-a-profile", LITERAL("<html></html>"));
    expect_upheld("input/truncated", slice(whole, 0, whole.size - 1));

    Profile *profile = parse(whole);
    PB(Profile_clear_sample_type)(profile);
    expect_upheld("sample/no-types", serialize(profile));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_raised_note_runs_and_is_fixed),
        CASE(a_report_that_is_used_again_follows_each_change_of_options),
        CASE(a_lowered_finding_shows_only_with_notes),
        CASE(an_id_outranks_its_family_and_the_last_word_stands),
        CASE(a_bad_request_changes_nothing),
        CASE(what_the_reference_reader_refuses_is_fixed_or_stops_a_repair),
        CASE(a_raised_guess_is_not_applied_unasked),
        CASE(a_finding_that_stops_other_checks_stays_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
