#include "support/run.h"

#include <stdlib.h>

static void free_options(void *options)
{
    proflint_options_free(options);
}

static void free_report(void *report)
{
    proflint_report_free(report);
}

proflint_options *new_options(void)
{
    return release_with_scope(proflint_options_new(), free_options);
}

proflint_options *options_with(proflint_switch which)
{
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_switch(options, which, true), PROFLINT_OK);
    return options;
}

proflint_report *new_report(void)
{
    return release_with_scope(proflint_report_new(), free_report);
}

proflint_report *validate(const proflint_options *options, bytes input)
{
    proflint_report *report = new_report();
    assert_int_equal(proflint_validate(report, options, exact_copy(input).data, input.size),
                     PROFLINT_OK);
    return report;
}

proflint_report *repair(const proflint_options *options, bytes input)
{
    proflint_report *report = new_report();
    assert_int_equal(proflint_repair(report, options, exact_copy(input).data, input.size),
                     PROFLINT_OK);
    return report;
}

bytes output_of(const proflint_report *report)
{
    bytes output;
    output.data = proflint_report_output(report, &output.size);
    return output;
}

const char *rendered(const proflint_report *report, proflint_style style)
{
    return release_with_scope(proflint_render_report(report, style, "input", NULL), free);
}

static const proflint_finding *find(const proflint_finding *(*list)(const proflint_report *,
                                                                    size_t),
                                    const proflint_report *report, const char *rule)
{
    const proflint_finding *finding;
    for (size_t i = 0; (finding = list(report, i)); i++)
        if (strcmp(finding->rule, rule) == 0)
            break;
    return finding;
}

const proflint_finding *find_finding(const proflint_report *report, const char *rule)
{
    return find(proflint_report_finding, report, rule);
}

const proflint_finding *find_fix(const proflint_report *report, const char *rule)
{
    return find(proflint_report_fix, report, rule);
}

const proflint_finding *expect_finding(const proflint_report *report, const char *rule)
{
    const proflint_finding *finding = find_finding(report, rule);
    EXPECT(finding, "%s is not found:\n%s", rule, rendered(report, PROFLINT_STYLE_TEXT));
    return finding;
}

const proflint_finding *expect_only(const proflint_report *report, const char *rule)
{
    const proflint_finding *finding = expect_finding(report, rule);
    EXPECT(!proflint_report_finding(report, 1), "%s is not the only finding:\n%s", rule,
           rendered(report, PROFLINT_STYLE_TEXT));
    return finding;
}

void expect_no_findings(const proflint_report *report)
{
    EXPECT(proflint_report_ok(report) && !proflint_report_finding(report, 0),
           "nothing should be found:\n%s", rendered(report, PROFLINT_STYLE_TEXT));
}

void expect_refused(const proflint_report *report)
{
    EXPECT(!proflint_report_ok(report), "repair should refuse:\n%s",
           rendered(report, PROFLINT_STYLE_TEXT));
    const char *reason = proflint_report_refusal(report);
    EXPECT(reason, "repair gives no reason for refusing");
    EXPECT(!strstr(reason, "bug"), "%s", rendered(report, PROFLINT_STYLE_TEXT));
    assert_null(output_of(report).data);
    assert_int_equal(output_of(report).size, 0);
    assert_null(proflint_report_total(report, 0));
    assert_false(proflint_report_changed(report));
}

static void expect_ledger(const proflint_report *report, Profile *output)
{
    EACH (type, types(output)) {
        wide sum = 0;
        EACH (i, samples(output))
            sum += values(samples(output).at[i]).at[type];
        const proflint_total *total = proflint_report_total(report, type);
        EXPECT(total, "the ledger lacks column %zu", type);
        assert_string_equal(total->after, wide_text(sum));
        if (strcmp(total->lost, "0") == 0)
            assert_string_equal(total->before, total->after);
    }
    assert_null(proflint_report_total(report, types(output).count));
}

Profile *expect_repaired(const proflint_report *report, const proflint_options *options)
{
    EXPECT(proflint_report_ok(report), "repair refuses:\n%s",
           rendered(report, PROFLINT_STYLE_TEXT));
    assert_null(proflint_report_refusal(report));
    bytes output = output_of(report);
    Profile *profile = parse_conforming(output);
    expect_ledger(report, profile);

    const proflint_report *again = repair(options, output);
    EXPECT(proflint_report_ok(again) && !proflint_report_changed(again) &&
               !proflint_report_fix(again, 0),
           "a second repair finds work:\n%s", rendered(again, PROFLINT_STYLE_TEXT));
    assert_true(same_bytes(output_of(again), output));
    const proflint_finding *gravest = proflint_report_finding(again, 0);
    assert_true(!gravest || gravest->severity < PROFLINT_ERROR);
    return profile;
}
