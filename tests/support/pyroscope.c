#include "support/pyroscope.h"

proflint_options *lossy_for(const char *targets, double max_loss)
{
    proflint_options *options = options_with(PROFLINT_LOSSY);
    assert_int_equal(proflint_options_add_targets(options, targets), PROFLINT_OK);
    assert_int_equal(proflint_options_set_max_loss(options, max_loss), PROFLINT_OK);
    return options;
}

void set_pyroscope_limit(proflint_options *options, const char *name, uint64_t value)
{
    assert_int_equal(
        proflint_options_set_target_limit(options, text_of("pyroscope.%s", name), value),
        PROFLINT_OK);
}

void expect_all_verdicts(const proflint_report *report, proflint_verdict verdict)
{
    assert_non_null(proflint_report_verdict(report, 0));
    for (size_t i = 0; proflint_report_verdict(report, i); i++)
        EXPECT(proflint_report_verdict(report, i)->verdict == verdict, "another verdict:\n%s",
               rendered(report, PROFLINT_STYLE_TEXT));
}
