/* What options accept, what they say when they refuse, and what they change. */
#include <math.h>

#include "support/generate.h"
#include "support/run.h"

#define OK(call) assert_int_equal(call, PROFLINT_OK)

static void expect_bad(const proflint_options *options, proflint_status status, const char *part)
{
    assert_int_equal(status, PROFLINT_BAD_ARGUMENT);
    EXPECT(strstr(proflint_options_error(options), part), "\"%s\" does not mention %s",
           proflint_options_error(options), part);
}

/* It has a warning, time/wrong-unit, and notes such as time/no-period. */
static bytes with_warning(void)
{
    Profile *profile = small_profile();
    add_sample(profile, 1, 5);
    PB(Profile_set_time_nanos)(profile, 1700000000);
    return serialize(profile);
}

static bytes with_error(void)
{
    Profile *profile = small_profile();
    add_sample(profile, 77, 5);
    return serialize(profile);
}

TEST(bad_values_are_refused_with_a_reason)
{
    proflint_options *o = new_options();
    expect_bad(o, proflint_options_set_switch(o, (proflint_switch)99, true), "99");
    expect_bad(o, proflint_options_set_fail_on(o, (proflint_severity)3), "severity");
    expect_bad(o, proflint_options_set_compression(o, (proflint_compression)4), "compression");
    expect_bad(o, proflint_options_set_count_from(o, 2), "from 0 or from 1");
    expect_bad(o, proflint_options_set_max_size(o, 0), "size");
    expect_bad(o, proflint_options_set_kind(o, "wall"), "goroutine");
    expect_bad(o, proflint_options_set_kind(o, NULL), "kind");
    expect_bad(o, proflint_options_select(o, NULL), "rule");
    expect_bad(o, proflint_options_ignore(o, "index/zero-idd"), "did you mean index/zero-id?");
    expect_bad(o, proflint_options_select(o, "\x1b[2J"), "\"?[2J\"");
    const double losses[] = {-0.001, 100.001, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(losses); i++)
        expect_bad(o, proflint_options_set_max_loss(o, losses[i]), "0 to 100");
}

TEST(a_reference_must_be_healthy)
{
    proflint_options *o = new_options();
    bytes broken = with_error();
    expect_bad(o, proflint_options_set_reference(o, NULL, 1), "NULL");
    expect_bad(o, proflint_options_set_reference(o, NULL, 0), "input/empty");
    expect_bad(o, proflint_options_set_reference(o, "<html></html>", 13), "input/not-a-profile");
    expect_bad(o, proflint_options_set_reference(o, broken.data, broken.size),
               "index/dangling-location");
}

TEST(a_reference_is_copied_and_outlives_a_refused_one)
{
    proflint_options *o = new_options();
    builder reference = {0};
    put(&reference, serialize(small_profile()));
    OK(proflint_options_set_reference(o, reference.data, reference.size));
    memset(reference.data, 'x', reference.size);
    assert_int_equal(proflint_options_set_reference(o, reference.data, reference.size),
                     PROFLINT_BAD_ARGUMENT);

    /* One blank sample type, and only the empty string. */
    Profile *output = expect_repaired(repair(o, LITERAL("\x0a\x00\x32\x00")), o);
    assert_string_equal(meaning_of(output, NAMES).types, "cpu/nanoseconds");
}

TEST(a_refused_list_changes_nothing)
{
    proflint_options *o = new_options();
    expect_bad(o, proflint_options_ignore(o, "time,nonsense"), "nonsense");
    expect_only(validate(o, with_warning()), "time/wrong-unit");
}

TEST(an_id_outranks_its_family_and_ignoring_outranks_selecting)
{
    static const struct {
        const char *select;
        const char *ignore;
        bool has_warning;
        bool has_note;
    } cases[] = {
        {"", "", true, false},
        {"time", "", true, true},
        {"index, time/no-period", "", true, true},
        {"", "time", false, false},
        {"time", "time", false, false},
        {"time/no-period", "time", false, true},
        {"time", "time/no-period", true, false},
        {"time/wrong-unit", "time/wrong-unit", false, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        add_context("selecting \"%s\" and ignoring \"%s\"", cases[i].select, cases[i].ignore);
        proflint_options *o = new_options();
        OK(proflint_options_ignore(o, cases[i].ignore));
        OK(proflint_options_select(o, cases[i].select));
        const proflint_report *report = validate(o, with_warning());
        assert_int_equal(find_finding(report, "time/wrong-unit") != NULL, cases[i].has_warning);
        assert_int_equal(find_finding(report, "time/no-period") != NULL, cases[i].has_note);
        assert_int_equal(proflint_report_changed(repair(o, with_warning())), cases[i].has_warning);
        end_scope();
    }
}

TEST(ignoring_an_error_does_not_let_repair_write_it)
{
    proflint_options *o = new_options();
    OK(proflint_options_ignore(o, "index"));
    expect_no_findings(validate(o, with_error()));
    const proflint_report *report = repair(o, with_error());
    expect_refused(report);
    assert_true(expect_finding(report, "index/dangling-location")->blocks);
}

TEST(fail_on_sets_the_least_severity_that_fails)
{
    const bytes inputs[] = {serialize(small_profile()), with_warning(), with_error()};
    for (proflint_severity least = PROFLINT_NOTE; least <= PROFLINT_ERROR; least++) {
        proflint_options *o = new_options();
        OK(proflint_options_set_fail_on(o, least));
        for (proflint_severity gravest = PROFLINT_NOTE; gravest <= PROFLINT_ERROR; gravest++)
            assert_int_equal(proflint_report_ok(validate(o, inputs[gravest])), gravest < least);
        assert_true(proflint_report_ok(repair(o, with_error())));
    }
}

TEST(no_infer_leaves_a_warning_in_place)
{
    const proflint_report *report = repair(options_with(PROFLINT_NO_INFER), with_warning());
    assert_true(same_bytes(output_of(report), with_warning()));
    assert_false(expect_only(report, "time/wrong-unit")->blocks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(bad_values_are_refused_with_a_reason),
        CASE(a_reference_must_be_healthy),
        CASE(a_reference_is_copied_and_outlives_a_refused_one),
        CASE(a_refused_list_changes_nothing),
        CASE(an_id_outranks_its_family_and_ignoring_outranks_selecting),
        CASE(ignoring_an_error_does_not_let_repair_write_it),
        CASE(fail_on_sets_the_least_severity_that_fails),
        CASE(no_infer_leaves_a_warning_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
