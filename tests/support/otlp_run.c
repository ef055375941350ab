#include "support/otlp_run.h"

proflint_options *converting_to(const char *format, int layout)
{
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_output_format(options, format), PROFLINT_OK);
    if (layout != 0)
        assert_int_equal(proflint_options_set_output_layout(options, layout_name(layout)),
                         PROFLINT_OK);
    return options;
}

proflint_report *convert(const proflint_options *options, bytes input)
{
    proflint_report *report = new_report();
    assert_int_equal(proflint_convert(report, options, exact_copy(input).data, input.size),
                     PROFLINT_OK);
    return report;
}

void expect_ok(const proflint_report *report)
{
    EXPECT(proflint_report_ok(report), "the report should be ok:\n%s",
           rendered(report, PROFLINT_STYLE_TEXT));
}

bytes converted(const proflint_options *options, bytes input)
{
    const proflint_report *report = convert(options, input);
    expect_ok(report);
    return output_of(report);
}

void expect_layout(const proflint_report *report, int layout, bytes payload)
{
    assert_string_equal(proflint_report_format(report), "otlp");
    int named = layout_named(proflint_report_layout(report, NULL));
    if (named == layout)
        return;
    /* Only these neighbours can agree on every field. */
    bool can_agree = (named <= 5 && layout <= 5 && named + layout == 4 + 5) ||
                     (named >= FIRST_WITH_BLANK_ROWS && layout >= FIRST_WITH_BLANK_ROWS);
    EXPECT(can_agree, "1.%d is taken for 1.%d", layout, named);
    meaning meant = otlp_meaning(parse_otlp(layout, payload), EVERYTHING);
    meaning taken = otlp_meaning(parse_otlp(named, payload), EVERYTHING);
    EXPECT(strcmp(meant.header, taken.header) == 0, "1.%d is misread as 1.%d", layout, named);
    expect_same_traces(&meant, &taken);
}

otlp expect_written(int layout, bytes output)
{
    otlp written = parse_otlp(layout, output);
    EXPECT(!has_unknown_fields(written.root), "the output has fields that 1.%d lacks", layout);
    const char *fault = why_otlp_is_broken(written);
    EXPECT(!fault, "the output does not conform: %s", fault);
    const proflint_report *report = validate(NULL, output);
    expect_ok(report);
    expect_layout(report, layout, output);
    return written;
}

bytes expect_mended(const proflint_report *report, const proflint_options *options)
{
    expect_ok(report);
    assert_null(proflint_report_refusal(report));
    const proflint_total *total;
    for (size_t i = 0; (total = proflint_report_total(report, i)); i++)
        if (strcmp(total->lost, "0") == 0)
            assert_string_equal(total->before, total->after);

    bytes output = output_of(report);
    const proflint_report *again = repair(options, output);
    EXPECT(proflint_report_ok(again) && !proflint_report_changed(again) &&
               !proflint_report_fix(again, 0),
           "a second repair finds work:\n%s", rendered(again, PROFLINT_STYLE_TEXT));
    assert_true(same_bytes(output_of(again), output));
    const proflint_finding *gravest = proflint_report_finding(again, 0);
    assert_true(!gravest || gravest->severity < PROFLINT_ERROR);
    return output;
}

void expect_totals(const proflint_report *report, const meaning *m)
{
    wide sum = 0;
    const proflint_total *total;
    for (size_t i = 0; (total = proflint_report_total(report, i)); i++) {
        meaning column = stacks_of(m, text_of("%s/%s", total->type, total->unit));
        assert_string_equal(total->before, totals_text(&column));
        assert_string_equal(total->after, total->before);
        assert_string_equal(total->lost, "0");
        sum += column.totals[0];
    }
    assert_string_equal(wide_text(sum), totals_text(m));
}
