#include "support/delta.h"

#include "support/otlp_run.h"

proflint_report *delta(const proflint_options *options, bytes before, bytes after)
{
    proflint_report *report = new_report();
    assert_int_equal(proflint_delta(report, options, exact_copy(before).data, before.size,
                                    exact_copy(after).data, after.size),
                     PROFLINT_OK);
    return report;
}

bytes subtracted(const proflint_options *options, bytes before, bytes after)
{
    const proflint_report *report = delta(options, before, after);
    expect_ok(report);
    expect_ok(validate(options, output_of(report)));
    return output_of(report);
}

void expect_no_delta(const proflint_report *report, const char *rule)
{
    expect_refused(report);
    assert_true(expect_finding(report, rule)->blocks);
    const proflint_finding *second = proflint_report_finding(report, 1);
    EXPECT(!second || second->severity != PROFLINT_ERROR, "there is more than %s:\n%s", rule,
           rendered(report, PROFLINT_STYLE_TEXT));
}
