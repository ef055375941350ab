/* A baseline knows its fault in tomorrow's profile, and no other fault. */
#include "support/baseline.h"
#include "support/faults.h"
#include "support/generate.h"
#include "support/otlp_generate.h"
#include "support/otlp_run.h"
#include "support/rewire.h"

/* A new profile from one agent: its first sample type is always the same. */
static bytes profile_with(dice *d, const fault *f)
{
    for (int attempts = 0; attempts < 1000; attempts++) {
        bytes healthy = serialize(generate_profile(d));
        plot p = {d, parse(healthy), parse(healthy)};
        if (!f->plant(&p, f->table))
            continue;
        /* Now and then a planted 0 also looks like a shift. */
        bytes input = rewire(d, &pprof_shape, serialize(p.broken));
        if (!find_finding(validate(NULL, input), "index/off-by-one"))
            return input;
    }
    FAIL("no profile has a place for %s", f->name);
}

static const fault *pick_fault(dice *d)
{
    const fault *f = &fault_catalogue[roll_below(d, fault_catalogue_size)];
    add_context(", %s", f->name);
    return f;
}

/* A fault in a mapping's content is planted in any binary, and each is another subject. */
static bool has_one_subject(const fault *f)
{
    return f->table != MAPPINGS || strncmp(f->rule, "index/", strlen("index/")) == 0;
}

static void check_same_fault(dice *d)
{
    const fault *f = pick_fault(d);
    if (!has_one_subject(f))
        return;
    bytes today = profile_with(d, f);
    bytes tomorrow = profile_with(d, f);
    const proflint_report *report = validate(knowing(baseline_of(today)), gzip(tomorrow));
    expect_no_findings(report);
    assert_int_equal(proflint_report_known_count(report), 1);
    assert_string_equal(expect_only(validate(NULL, today), f->rule)->fingerprint,
                        expect_only(validate(NULL, tomorrow), f->rule)->fingerprint);
}

TEST(the_same_fault_in_another_profile_is_known)
{
    for_each_seed(300, check_same_fault);
}

static void check_other_fault(dice *d)
{
    const fault *known = pick_fault(d);
    const fault *other = pick_fault(d);
    if (strcmp(known->rule, other->rule) == 0 &&
        (known->table == other->table || strncmp(known->rule, "index/", strlen("index/")) != 0))
        return;
    const proflint_options *options = knowing(baseline_of(profile_with(d, known)));
    const proflint_report *report = validate(options, profile_with(d, other));
    expect_only(report, other->rule);
    assert_int_equal(proflint_report_known_count(report), 0);
}

TEST(another_fault_is_new)
{
    for_each_seed(300, check_other_fault);
}

/* A known root cause is still seen through, so none of its echoes comes up as new. */
static void check_own_baseline(dice *d)
{
    int layout = (int)roll_between(d, OLDEST_LAYOUT, NEWEST_LAYOUT);
    bytes input = one_in(d, 2) ? generate_faulty_profile(d, one_in(d, 2)).input
                               : generate_faulty_otlp(d, layout, 3).input;
    const proflint_report *report = validate(knowing(baseline_of(input)), input);
    expect_no_findings(report);
    assert_non_null(
        proflint_report_finding(validate(NULL, input), proflint_report_known_count(report) - 1));
}

TEST(several_faults_are_all_known)
{
    for_each_seed(300, check_own_baseline);
}

static const char *notes_of(bytes input)
{
    proflint_options *options = options_with(PROFLINT_KEEP_SUBJECTS);
    assert_int_equal(proflint_options_set_switch(options, PROFLINT_NOTES, true), PROFLINT_OK);
    proflint_baseline *baseline = new_baseline();
    assert_int_equal(proflint_baseline_add(baseline, validate(options, input), NULL), PROFLINT_OK);
    return saved(baseline);
}

static void check_encodings(dice *d)
{
    bytes source = generate_payload(d);
    const char *of_binary = notes_of(converted(converting_to("otlp", 0), source));
    assert_non_null(strstr(of_binary, "\"rule\""));
    assert_string_equal(of_binary, notes_of(converted(converting_to("otlp-json", 0), source)));
}

TEST(binary_and_json_give_the_same_baseline)
{
    for_each_seed(40, check_encodings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_same_fault_in_another_profile_is_known),
        CASE(another_fault_is_new),
        CASE(several_faults_are_all_known),
        CASE(binary_and_json_give_the_same_baseline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
