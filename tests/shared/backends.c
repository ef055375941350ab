/* Real files and made cases, repaired or converted for Parca, the Collector and profcheck at once.
 */
#include "support/backends.h"

#include "support/shared.h"

enum {
    LARGEST_COMPARED = 200000, /* shared/otlp compares the stacks of all conversions */
};

/* What the refusal of a file names; NULL if it can be made acceptable as it is. */
static const char *obstacle_in(const char *file)
{
    static const char *const obstacles[][2] = {
        {".json", "input/unread-format needs proflint convert"},
        {"-framed-", "otlp/several-records"},
        {"dictionary-missing", "index/dictionary-missing"},
        /* Some totals are not the number of their timestamps, which 1.10 cannot say. */
        {"ebpf-v1.5", "sample/mixed-shapes needs --lossy"},
        {"ebpf-v1.7", "sample/mixed-shapes needs --lossy"},
        {"ebpf-offcpu", "time/sample-outside needs --lossy"},
    };
    for (size_t i = 0; i < COUNT_OF(obstacles); i++)
        if (strstr(file, obstacles[i][0]))
            return obstacles[i][1];
    return NULL;
}

static void expect_refused_for(const proflint_report *report, const char *obstacle)
{
    expect_refused(report);
    const char *refusal = proflint_report_refusal(report);
    EXPECT(strstr(refusal, obstacle), "the refusal \"%s\" lacks \"%s\"", refusal, obstacle);
}

static otlp expect_acceptable(const proflint_report *report)
{
    expect_ok(report);
    bytes output = output_of(report);
    expect_all_accept(report);
    expect_all_accept(validate(sent_to(new_options(), BACKENDS), output));
    otlp written = parse_otlp(NEWEST_LAYOUT, output);
    const char *reason = why_otlp_is_broken(written);
    reason = reason ? reason : why_backends_refuse(written);
    EXPECT(!reason, "the output would be refused: %s", reason);
    return written;
}

static void check_repair(const char *path)
{
    add_context("%s", path);
    bytes input = read_shared(path);
    const proflint_options *options = sent_to(new_options(), BACKENDS);
    const proflint_report *report = repair(options, input);
    const char *obstacle = obstacle_in(path);
    if (obstacle) {
        expect_refused_for(report, obstacle);
    } else {
        expect_mended(report, options);
        meaning seen = otlp_meaning(expect_acceptable(report), NAMES);
        const proflint_report *plain = repair(NULL, input);
        int layout = layout_named(proflint_report_layout(plain, NULL));
        meaning expected = otlp_meaning(parse_otlp(layout, output_of(plain)), NAMES);
        expect_same_traces(&expected, &seen);
    }
    end_scope();
}

TEST(real_otlp_is_made_acceptable_or_refused_for_a_reason)
{
    size_t count = 0;
    for (entry row; read_entry("otlp", count, &row); count++)
        check_repair(text_of("corpus/otlp/%s", cell(row, "file")));
    assert_in_range(count, 14, SIZE_MAX);
}

TEST(made_cases_are_made_acceptable_or_refused_for_a_reason)
{
    static const char *const cases[] = {
        "attribute-twice",     "dictionary-missing",
        "functions-from-zero", "layout-1.10",
        "layout-1.5",          "layout-1.7",
        "layout-1.8",          "layout-1.9",
        "link-table-empty",    "location-out-of-range",
        "stacks-from-zero",    "healthy-link-of-zero-bytes",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_repair(text_of("cases/otlp/%s.bin", cases[i]));
}

/* The manifest has what profcheck itself said. */
TEST(verdicts_on_current_files_are_those_of_profcheck)
{
    size_t checked = 0;
    entry row;
    for (size_t i = 0; read_entry("otlp", i, &row); i++) {
        const char *file = cell(row, "file");
        if (strstr(file, "v1.10.pb")) {
            add_context("%s", file);
            const proflint_report *report = validate(sent_to(new_options(), "profcheck"),
                                                     read_shared(text_of("corpus/otlp/%s", file)));
            assert_int_equal(judgement_of(report, "profcheck")->verdict ==
                                 PROFLINT_VERDICT_ACCEPTED,
                             strstr(cell(row, "profcheck"), "pass") != NULL);
            checked++;
        }
        end_scope();
    }
    assert_in_range(checked, 3, SIZE_MAX);
}

TEST(what_the_refusals_advise_works)
{
    static const char *const texts[] = {"ebpf-v1.8.json", "ebpf-v1.10.json"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        expect_acceptable(convert(sent_to(converting_to("otlp", 0), BACKENDS),
                                  read_shared(text_of("corpus/otlp/%s", texts[i]))));

    static const char *const mixed[] = {"ebpf-v1.5.pb", "ebpf-v1.7.pb", "ebpf-offcpu-v1.5.pb"};
    for (size_t i = 0; i < COUNT_OF(mixed); i++)
        expect_acceptable(repair(sent_to(options_with(PROFLINT_LOSSY), BACKENDS),
                                 read_shared(text_of("corpus/otlp/%s", mixed[i]))));

    const proflint_options *options = sent_to(new_options(), "parca,otel");
    const proflint_report *report =
        repair(options, read_shared("corpus/otlp/ebpf-k8s-framed-v1.8.otlp"));
    expect_all_accept(validate(options, expect_mended(report, options)));
}

static void check_conversion(bytes input)
{
    const proflint_report *report = convert(sent_to(converting_to("otlp", 0), BACKENDS), input);
    if (proflint_report_sample_count(validate(NULL, input)) == 0) {
        expect_refused_for(report, "parca/no-samples");
        return;
    }
    otlp output = expect_acceptable(report);
    if (output_of(report).size > LARGEST_COMPARED)
        return;
    meaning written = otlp_meaning(output, NAMES);
    meaning columns = meaning_of(parse(input), NAMES);
    meaning original = by_type(&columns);
    assert_string_equal(totals_text(&original), totals_text(&written));
    if (!find_fix(report, "parca/type-name"))
        expect_same_traces(&original, &written);
}

TEST(healthy_pprof_files_convert_to_acceptable_otlp)
{
    size_t checked = 0;
    entry row;
    for (size_t i = 0; read_entry("pprof", i, &row); i++) {
        const char *file = cell(row, "file");
        if (strcmp(cell(row, "go_tool_pprof"), "ok") == 0 && !strstr(file, ".txt")) {
            add_context("%s", file);
            check_conversion(read_shared(text_of("corpus/pprof/%s", file)));
            checked++;
        }
        end_scope();
    }
    assert_in_range(checked, 40, SIZE_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(real_otlp_is_made_acceptable_or_refused_for_a_reason),
        CASE(made_cases_are_made_acceptable_or_refused_for_a_reason),
        CASE(verdicts_on_current_files_are_those_of_profcheck),
        CASE(what_the_refusals_advise_works),
        CASE(healthy_pprof_files_convert_to_acceptable_otlp),
    };
    return has_shared_folder() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
