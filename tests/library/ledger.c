/* Totals are exact, and loss is bounded. */
#include "support/generate.h"
#include "support/run.h"

static void check_large_total(int64_t value, const char *total)
{
    Profile *profile = small_profile();
    for (int i = 0; i < 3; i++)
        add_sample(profile, 1, value);
    const proflint_options *options = options_with(PROFLINT_COMPACT);
    const proflint_report *report = repair(options, serialize(profile));

    /* Merging these samples would overflow. */
    assert_int_equal(samples(expect_repaired(report, options)).count, 3);
    expect_finding(report, "sample/total-overflow");
    assert_string_equal(proflint_report_total(report, 0)->before, total);
    assert_non_null(strstr(rendered(report, PROFLINT_STYLE_JSON),
                           text_of("\"before\":%s,\"after\":%s,", total, total)));
}

TEST(totals_beyond_64_bits_are_exact)
{
    check_large_total(INT64_MAX, "27670116110564327421");
    check_large_total(INT64_MIN, "-27670116110564327424");
}

/* The second sample has a value too many, so only dropping it helps. */
static bytes with_misfit(int64_t kept, int64_t lost)
{
    Profile *profile = small_profile();
    add_sample(profile, 1, kept);
    PB(Sample_add_value)(add_sample(profile, 1, lost), 1, scope_arena());
    return serialize(profile);
}

TEST(the_ledger_says_what_was_lost)
{
    const proflint_options *options = options_with(PROFLINT_LOSSY);
    const proflint_report *report = repair(options, with_misfit(95, -5));
    expect_repaired(report, options);
    const proflint_total *total = proflint_report_total(report, 0);
    assert_string_equal(total->type, "cpu");
    assert_string_equal(total->unit, "nanoseconds");
    assert_string_equal(total->before, "90");
    assert_string_equal(total->after, "95");
    assert_string_equal(total->lost, "5");
    assert_true(total->lost_percent == 5);
}

TEST(the_default_allows_a_tenth)
{
    const proflint_options *options = options_with(PROFLINT_LOSSY);
    expect_repaired(repair(options, with_misfit(900000, 100000)), options);
    const proflint_report *report = repair(options, with_misfit(899999, 100001));
    expect_refused(report);
    assert_non_null(strstr(proflint_report_refusal(report), "--max-loss"));
    assert_true(expect_finding(report, "sample/value-count")->blocks);
}

TEST(a_loss_of_just_the_maximum_is_allowed)
{
    for (int64_t percent = 0; percent < 100; percent++) {
        add_context("a maximum of %" PRId64 "%%", percent);
        proflint_options *options = options_with(PROFLINT_LOSSY);
        assert_int_equal(proflint_options_set_max_loss(options, (double)percent), PROFLINT_OK);
        expect_repaired(repair(options, with_misfit(100 - percent, percent)), options);
        expect_refused(
            repair(options, with_misfit(1000 * (100 - percent) - 1, 1000 * percent + 1)));
        end_scope();
    }
}

TEST(weight_through_a_contested_id_counts_as_lost)
{
    Profile *profile = small_profile();
    for (uint64_t address = 1; address <= 2; address++) {
        Location *location = PB(Profile_add_location)(profile, scope_arena());
        PB(Location_set_id)(location, 2);
        PB(Location_set_address)(location, address);
        PB(Line_set_function_id)(PB(Location_add_line)(location, scope_arena()), 1);
    }
    add_sample(profile, 1, 97);
    PB(Sample_add_location_id)(add_sample(profile, 2, 3), 2, scope_arena());

    const proflint_options *options = options_with(PROFLINT_LOSSY);
    const proflint_report *report = repair(options, serialize(profile));
    expect_repaired(report, options);
    assert_string_equal(proflint_report_total(report, 0)->after, "100");
    assert_string_equal(proflint_report_total(report, 0)->lost, "3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(totals_beyond_64_bits_are_exact),
        CASE(the_ledger_says_what_was_lost),
        CASE(the_default_allows_a_tenth),
        CASE(a_loss_of_just_the_maximum_is_allowed),
        CASE(weight_through_a_contested_id_counts_as_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
