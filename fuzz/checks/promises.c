#include "fuzz/checks/promises.h"

#include "fuzz/checks/totals.h"

subject examine(const proflint_options *options, bytes input)
{
    const proflint_report *validation = run_job(proflint_validate, options, input);
    EXPECT(!strchr(TOLD(validation), '\033'), "a report passes on a control character");
    return (subject){input, validation};
}

/* Returns its validation, or NULL if it is too large to read again. */
static const proflint_report *check_output(const proflint_report *report, subject given,
                                           terms agreed)
{
    if (!agreed.may_lose)
        expect_totals_kept(report);
    expect_sum(report, BEFORE, given.input, given.validation);

    bytes output = output_of(report);
    bool is_input = same_bytes(output, given.input) && agreed.options == agreed.for_output;
    const proflint_report *validation =
        is_input ? given.validation : run_job(proflint_validate, agreed.for_output, output);
    if (!is_input && find_finding(validation, "input/limit"))
        return NULL;
    EXPECT(proflint_report_ok(validation), "the output does not validate:\n%s%s", TOLD(report),
           TOLD(validation));
    if (has_format(validation, "pprof"))
        parse_conforming(output);
    expect_sum(report, AFTER, output, validation);
    return validation;
}

static bool has_output(const proflint_report *report)
{
    if (!proflint_report_ok(report))
        expect_refused(report);
    return proflint_report_ok(report);
}

static bool is_guess(const proflint_report *report)
{
    bool is_guessed = false;
    proflint_report_layout(report, &is_guessed);
    return is_guessed;
}

bool check_repair(subject given, terms agreed)
{
    const proflint_report *report = run_on_both_paths(proflint_repair, agreed.options, given.input);
    if (!has_output(report))
        return false;
    bytes output = output_of(report);
    EXPECT(proflint_report_changed(report) || same_bytes(output, given.input),
           "the output differs, and the report says that it does not");
    if (!check_output(report, given, agreed) || !proflint_report_changed(report))
        return true;

    const proflint_report *again = run_job(proflint_repair, agreed.for_output, output);
    /* Some fixes wait for a sure layout, which the output of a guess may have. */
    if (is_guess(report) && !is_guess(again))
        return true;
    EXPECT(proflint_report_ok(again) && !proflint_report_changed(again) &&
               !proflint_report_fix(again, 0) && same_bytes(output_of(again), output),
           "a second repair finds work:\n%s%s", TOLD(report), TOLD(again));
    return true;
}

bool check_conversion(subject given, terms agreed)
{
    const proflint_report *report = run_job(proflint_convert, agreed.options, given.input);
    if (!has_output(report))
        return false;
    check_output(report, given, agreed);
    return true;
}

static bool becomes_pprof(const proflint_report *report)
{
    return has_format(report, "perfetto") || has_format(report, "legacy") ||
           has_format(report, "folded");
}

const proflint_report *check_file(const char *format, bytes input)
{
    proflint_options *options = options_for(NULL);
    subject given = examine(options, input);
    if (format && !has_format(given.validation, format)) {
        options = options_for(format);
        given = examine(options, input);
    }
    proflint_options *for_output = becomes_pprof(given.validation) ? options_for(NULL) : options;
    if (!check_repair(given, (terms){options, for_output, false})) {
        allow_loss(options);
        allow_loss(for_output);
        check_repair(given, (terms){options, for_output, true});
    }
    return given.validation;
}
