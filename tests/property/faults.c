/* Planted faults are found, and repaired to the profile that was meant. */
#include "support/faults.h"
#include "support/generate.h"
#include "support/run.h"

static bool is_planted(const faulty_profile *made, const proflint_finding *finding)
{
    for (size_t i = 0; i < made->fault_count; i++)
        if (strcmp(made->faults[i]->rule, finding->rule) == 0)
            return true;
    return false;
}

static void expect_just_the_faults(const faulty_profile *made, bytes input)
{
    const proflint_report *report = validate(NULL, input);
    bool has_error = false;
    for (size_t i = 0; i < made->fault_count; i++) {
        assert_int_equal(expect_finding(report, made->faults[i]->rule)->severity,
                         made->faults[i]->severity);
        has_error |= made->faults[i]->severity == PROFLINT_ERROR;
    }
    assert_int_equal(proflint_report_ok(report), !has_error);

    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++) {
        EXPECT(is_planted(made, finding), "%s was not planted:\n%s", finding->rule,
               rendered(report, PROFLINT_STYLE_TEXT));
        assert_in_range(finding->offset, 0, made->input.size - 1);
    }
    if (made->fault_count == 1)
        assert_int_equal(expect_only(report, made->faults[0]->rule)->fix, made->faults[0]->fix);
}

static const proflint_report *expect_mended(const faulty_profile *made,
                                            const proflint_options *options, bytes input)
{
    const proflint_report *report = repair(options, input);
    Profile *output = expect_repaired(report, options);
    assert_true(proflint_report_changed(report));
    expect_no_findings(report);
    for (size_t i = 0; i < made->fault_count; i++)
        EXPECT(find_fix(report, made->faults[i]->rule), "the fix of %s is not reported",
               made->faults[i]->rule);

    meaning expected = meaning_of(made->expected, EVERYTHING);
    meaning seen = meaning_of(output, EVERYTHING);
    expect_same_meaning(&expected, &seen);
    assert_int_equal(samples(output).count, samples(made->expected).count);
    return report;
}

/* An error whose fix is of this class; NULL if there is none. */
static const fault *blocking_fault(const faulty_profile *made, proflint_fix_class fix)
{
    for (size_t i = 0; i < made->fault_count; i++)
        if (made->faults[i]->fix == fix && made->faults[i]->severity == PROFLINT_ERROR)
            return made->faults[i];
    return NULL;
}

static void check_lossless(dice *d)
{
    faulty_profile made = generate_faulty_profile(d, false);
    bytes input = one_in(d, 4) ? gzip(made.input) : made.input;
    expect_just_the_faults(&made, input);

    const proflint_report *report = expect_mended(&made, NULL, input);
    const proflint_total *total;
    for (size_t i = 0; (total = proflint_report_total(report, i)); i++)
        assert_string_equal(total->lost, "0");
    assert_true(same_bytes(output_of(report), output_of(repair(NULL, input))));

    if (blocking_fault(&made, PROFLINT_FIX_INFERRED))
        expect_refused(repair(options_with(PROFLINT_NO_INFER), input));
}

TEST(faults_are_found_and_repaired)
{
    for_each_seed(700, check_lossless);
}

static void check_lossy(dice *d)
{
    faulty_profile made = generate_faulty_profile(d, true);
    expect_just_the_faults(&made, made.input);

    const fault *blocker = blocking_fault(&made, PROFLINT_FIX_LOSSY);
    if (blocker) {
        const proflint_report *refusal = repair(NULL, made.input);
        expect_refused(refusal);
        assert_non_null(
            strstr(proflint_report_refusal(refusal), text_of("%s needs --lossy", blocker->rule)));
    }

    proflint_options *options = options_with(PROFLINT_LOSSY);
    assert_int_equal(proflint_options_set_max_loss(options, 100), PROFLINT_OK);
    expect_mended(&made, options, made.input);
}

TEST(lossy_fixes_wait_to_be_asked_for)
{
    for_each_seed(150, check_lossy);
}

/* With a spare row at each end of the table, positions fit whether they count from 0 or from 1. */
TEST(positions_that_fit_both_ways_are_not_guessed)
{
    Profile *profile = small_profile();
    const char *names[] = {"main", "second", "third"};
    for (size_t i = 1; i < COUNT_OF(names); i++) {
        Function *function = PB(Profile_add_function)(profile, scope_arena());
        PB(Function_set_id)(function, i + 1);
        PB(Function_set_name)(function, add_string(profile, names[i]));
    }
    add_sample(profile, 1, 5);
    number_by_position(profile, FUNCTIONS, 1, false);
    bytes input = serialize(profile);

    const proflint_report *refusal = repair(NULL, input);
    expect_refused(refusal);
    assert_non_null(strstr(expect_only(refusal, "index/ids-unset")->remedy, "--count-from"));
    for (unsigned first = 0; first < 2; first++) {
        proflint_options *options = new_options();
        assert_int_equal(proflint_options_set_count_from(options, first), PROFLINT_OK);
        meaning seen = meaning_of(expect_repaired(repair(options, input), options), NAMES);
        assert_string_equal(stack_text(&seen.traces[0]), names[1 - first]);
    }
}

TEST(twins_with_the_same_broken_reference_are_equal)
{
    const int64_t indices[] = {50000, INT64_MAX};
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        Profile *profile = small_profile();
        add_sample(profile, 1, 5);
        PB(Profile_add_function)(profile, scope_arena());
        functions(profile).at[1] = functions(profile).at[0];
        PB(Function_set_filename)(functions(profile).at[0], indices[i]);
        assert_int_equal(functions(expect_repaired(repair(NULL, serialize(profile)), NULL)).count,
                         1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(faults_are_found_and_repaired),
        CASE(lossy_fixes_wait_to_be_asked_for),
        CASE(positions_that_fit_both_ways_are_not_guessed),
        CASE(twins_with_the_same_broken_reference_are_equal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
