/* Folded text as an input. */
#include "support/generate.h"
#include "support/run.h"
#include "support/wrappings.h"

typedef struct pipe_ends {
    bytes input;
    builder output;
} pipe_ends;

static ptrdiff_t take(void *context, void *buffer, size_t size)
{
    bytes *input = &((pipe_ends *)context)->input;
    size = size < input->size ? size : input->size;
    if (size > 0) {
        memcpy(buffer, input->data, size);
        *input = slice(*input, size, input->size);
    }
    return (ptrdiff_t)size;
}

static bool give(void *context, const char *name, const void *data, size_t size)
{
    (void)name;
    put(&((pipe_ends *)context)->output, (bytes){data, size});
    return true;
}

static proflint_options *as_folded(void)
{
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_input_format(options, "folded"), PROFLINT_OK);
    return options;
}

static const char *fold(proflint_options *options, bytes input)
{
    pipe_ends ends = {.input = input};
    proflint_report *report = new_report();
    put_text(&ends.output, "");
    assert_int_equal(proflint_options_set_view(options, "folded"), PROFLINT_OK);
    assert_int_equal(proflint_run_stream(report, options, PROFLINT_SHOW, take, give, &ends, 0),
                     PROFLINT_OK);
    EXPECT(proflint_report_ok(report), "%s", rendered(report, PROFLINT_STYLE_TEXT));
    return built_text(&ends.output);
}

TEST(rows_are_read_as_people_save_them)
{
    static const char expected[] = "[no stack] 7\n"
                                   "{main};a\\x3bb;worker 2 -9223372036854775808\n"
                                   "{main};operator new(unsigned long) 1012\n";
    bytes text = LITERAL("{main};operator new(unsigned long) 1e3\n\n# a comment\n 7\n"
                         "{main};a\\x3bb;worker 2 -9223372036854775808\n"
                         "{main};operator new(unsigned long);\t12.0  ");
    builder utf16 = {0};
    put(&utf16, LITERAL("\xfe\xff"));
    for (size_t i = 0; i < text.size; i++)
        put(&utf16, (bytes){(const uint8_t[]){0, text.data[i]}, 2});
    const bytes saved[] = {text,
                           gzip(text),
                           built(&utf16),
                           join(LITERAL("\xef\xbb\xbf"), text),
                           replaced(text, LITERAL("\n"), LITERAL("\r\n")),
                           replaced(text, LITERAL("\n"), LITERAL("\r"))};
    for (size_t i = 0; i < COUNT_OF(saved); i++) {
        const proflint_report *report = validate(as_folded(), saved[i]);
        assert_true(proflint_report_ok(report));
        assert_int_equal(proflint_report_sample_count(report), 3);
        assert_string_equal(fold(as_folded(), saved[i]), expected);
    }
}

TEST(no_root_reads_back_as_a_comment)
{
    static const char text[] = "#1;# a 1\n"
                               "\\x20# b 2\n"
                               "\\x23 3\n"
                               "\\x23 a;# a 4\n"
                               "a;\\x23 5\n";
    bytes pprof = output_of(repair(as_folded(), bytes_of(text)));
    assert_string_equal(fold(new_options(), pprof), text);
    Profile *profile = parse(gunzip(pprof));
    assert_int_equal(functions(profile).count, 6); /* the root "# a" is the callee too */
}

TEST(a_bad_row_has_its_line)
{
    static const char *const rows[][2] = {
        {"main;b", "does not end in"},
        {"main;b 0.5", "a fraction"},
        {"main;b 9223372036854775808", "does not fit"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        bytes text = bytes_of(text_of("main;a 1\r\n\r\n%s\r\nmain 2\r\n", rows[i][0]));
        const proflint_finding *finding =
            expect_only(validate(as_folded(), text), "folded/bad-row");
        assert_string_equal(finding->path, "line 3");
        assert_non_null(strstr(finding->message, rows[i][1]));
        expect_refused(repair(as_folded(), text));
    }
}

TEST(each_column_has_a_type)
{
    bytes text = LITERAL("main;a 1 20\nmain;b 3 40\nmain;a 5 60\n");
    proflint_options *options = as_folded();
    expect_only(validate(options, text), "folded/more-columns");
    assert_int_equal(proflint_options_set_sample_type(options, "cpu"), PROFLINT_BAD_ARGUMENT);
    assert_int_equal(proflint_options_set_sample_type(options, "old/count,new/bytes"), PROFLINT_OK);
    expect_no_findings(validate(options, text));

    const proflint_report *report = repair(options, text);
    assert_string_equal(proflint_report_total(report, 0)->after, "9");
    assert_string_equal(proflint_report_total(report, 1)->unit, "bytes");
    assert_string_equal(fold(as_folded(), output_of(report)), "main;a 80\nmain;b 40\n");
}

TEST(it_is_never_guessed)
{
    const proflint_report *report = validate(NULL, LITERAL("main;serve 90\n"));
    assert_non_null(
        strstr(expect_only(report, "input/not-a-profile")->message, "--input-format folded"));
}

static void check_round_trip(dice *d)
{
    bytes text = bytes_of(fold(new_options(), generate_payload(d)));
    if (text.size == 0)
        return;
    assert_string_equal(fold(as_folded(), text), (const char *)text.data);

    proflint_options *options = as_folded();
    proflint_options_set_switch(options, PROFLINT_LOSSY, true);
    const proflint_report *report = repair(options, mutate(d, text));
    if (proflint_report_ok(report))
        parse_conforming(output_of(report));
}

TEST(the_folded_view_reads_back)
{
    for_each_seed(40, check_round_trip);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(rows_are_read_as_people_save_them),
        CASE(no_root_reads_back_as_a_comment),
        CASE(a_bad_row_has_its_line),
        CASE(each_column_has_a_type),
        CASE(it_is_never_guessed),
        CASE(the_folded_view_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
