/* Real OTLP files are read as their manifest says, and real pprof files survive a trip through
 * OTLP. */
#include <stdlib.h>

#include "support/otlp_run.h"
#include "support/shared.h"

/* NULL for a healthy file. */
static const char *fault_of(const char *file)
{
    if (strcmp(file, "async-profiler-v1.7.pb") == 0)
        return "strings/zero-not-empty";
    return strcmp(file, "ebpf-offcpu-v1.5.pb") == 0 ? "sample/value-count" : NULL;
}

static uint64_t number_in(const char *text, const char *label)
{
    const char *at = strstr(text, label);
    return at ? strtoull(at + strlen(label), NULL, 10) : 0;
}

static void check_counts(entry row, const proflint_report *report)
{
    const char *layout = proflint_report_layout(report, NULL);
    EXPECT(layout && strstr(cell(row, "decodes_under"), text_of("v%s.", layout)),
           "the manifest does not list layout %s", layout ? layout : "(none)");
    uint64_t records = number_in(cell(row, "encoding"), ", ");
    assert_int_equal(proflint_report_record_count(report), records > 0 ? records : 1);
    assert_int_equal(proflint_report_profile_count(report), number_in(cell(row, "profiles"), ""));
    assert_int_equal(proflint_report_sample_count(report), number_in(cell(row, "samples"), ""));
}

/* The timestamps of the samples without values, which the manifest leaves out of its totals. A file
 * that has others too is one message, or the JSON twin of one. */
static uint64_t count_bare_timestamps(entry row, int layout)
{
    if (!strstr(cell(row, "value_totals"), " "))
        return number_in(cell(row, "timestamps"), "");
    const char *file = cell(row, "file");
    bytes binary =
        read_shared(text_of("corpus/otlp/%.*s.pb", (int)(strrchr(file, '.') - file), file));
    int binary_layout = (int)number_in(file, "-v1.");
    assert_in_range(layout, FIRST_WITH_BLANK_ROWS, NEWEST_LAYOUT);
    otlp_profiles list = profiles_of(parse_otlp(binary_layout, binary));
    uint64_t count = 0;
    EACH (i, list) {
        EACH_OF (j, list.at[i].profile, SAMPLES) {
            message sample = child_at(list.at[i].profile, SAMPLES, j);
            count += is_set(sample, VALUES) ? 0 : length(sample, TIMESTAMPS);
        }
    }
    return count;
}

static void check_totals(entry row, const proflint_report *report, int layout)
{
    const char *listed = cell(row, "value_totals");
    size_t count = 0;
    for (const proflint_total *total; (total = proflint_report_total(report, count)); count++) {
        const char *label = text_of("%s/%s=", total->type, total->unit);
        EXPECT(strstr(listed, label), "the manifest has no %s", label);
        uint64_t sum = number_in(listed, label);
        assert_string_equal(total->before,
                            wide_text(sum > 0 ? sum : count_bare_timestamps(row, layout)));
        assert_string_equal(total->after, total->before);
        assert_string_equal(total->lost, "0");
    }
    for (const char *at = listed; (at = strchr(at + 1, '='));)
        count--;
    assert_int_equal(count, 0);
}

static void check_file(entry row)
{
    const char *file = cell(row, "file");
    const char *rule = fault_of(file);
    bytes input = read_shared(text_of("corpus/otlp/%s", file));
    const proflint_report *verdict = validate(NULL, input);
    check_counts(row, verdict);
    int layout = layout_named(proflint_report_layout(verdict, NULL));
    if (rule) {
        assert_int_equal(expect_finding(verdict, rule)->severity, PROFLINT_ERROR);
        const proflint_finding *second = proflint_report_finding(verdict, 1);
        assert_true(!second || second->severity < PROFLINT_ERROR);
    } else {
        expect_ok(verdict);
    }

    const proflint_report *report = repair(NULL, input);
    bytes output = expect_mended(report, NULL);
    check_totals(row, report, layout);
    assert_int_equal(same_bytes(output, input), !proflint_report_fix(report, 0));
    if (!strstr(cell(row, "encoding"), "one bare message"))
        return;

    /* Where string 0 is wrong, the input's names are no guide. */
    meaning mended = otlp_meaning(parse_otlp(layout, output), NAMES);
    expect_totals(report, &mended);
    if (!rule || strcmp(rule, "strings/zero-not-empty") != 0) {
        meaning original = otlp_meaning(parse_otlp(layout, input), NAMES);
        expect_same_traces(&original, &mended);
    }
}

TEST(real_files_are_read_as_the_manifest_says)
{
    size_t count = 0;
    for (entry row; read_entry("otlp", count, &row); count++) {
        add_context("%s", cell(row, "file"));
        check_file(row);
        end_scope();
    }
    assert_in_range(count, 14, SIZE_MAX);
}

TEST(json_twins_say_what_their_binary_files_do)
{
    static const char *const stems[] = {"ebpf-v1.8", "ebpf-v1.10"};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        add_context("%s", stems[i]);
        bytes json = read_shared(text_of("corpus/otlp/%s.json", stems[i]));
        bytes binary = read_shared(text_of("corpus/otlp/%s.pb", stems[i]));
        meaning expected =
            otlp_meaning(parse_otlp((int)number_in(stems[i], "-v1."), binary), NAMES);
        meaning seen = otlp_meaning(
            parse_otlp(NEWEST_LAYOUT, converted(converting_to("otlp", 0), json)), NAMES);
        expect_same_traces(&expected, &seen);
        end_scope();
    }
}

static const char *list_mappings(Profile *profile)
{
    builder out = {0};
    EACH (i, mappings(profile)) {
        const Mapping *m = mappings(profile).at[i];
        put_text(&out,
                 text_of("%s %s %" PRIx64 "\n", string_at(profile, PB(Mapping_filename)(m)),
                         string_at(profile, PB(Mapping_build_id)(m)), PB(Mapping_memory_start)(m)));
    }
    return built_text(&out);
}

static void check_round_trip(bytes input)
{
    bytes binary = converted(converting_to("otlp", 0), input);
    EXPECT(!has_unknown_fields(parse_otlp(NEWEST_LAYOUT, binary).root),
           "the output has fields that its layout lacks");
    expect_ok(validate(NULL, binary));
    bytes json = converted(converting_to("otlp-json", 0), input);
    expect_ok(validate(NULL, json));

    proflint_options *to_pprof = converting_to("pprof", 0);
    proflint_options_set_compression(to_pprof, PROFLINT_COMPRESS_NONE);
    bytes output = converted(to_pprof, binary);
    EXPECT(same_bytes(converted(to_pprof, json), output), "JSON and binary give different pprofs");

    Profile *original = parse(input);
    Profile *returned = parse(output);
    assert_null(why_refused(returned));
    meaning expected = meaning_of(original, EVERYTHING);
    meaning seen = meaning_of(returned, EVERYTHING);
    expect_same_meaning(&expected, &seen);
    assert_string_equal(list_mappings(original), list_mappings(returned));
}

TEST(healthy_pprof_files_survive_a_trip_through_otlp)
{
    size_t checked = 0;
    entry row;
    for (size_t i = 0; read_entry("pprof", i, &row); i++) {
        const char *file = cell(row, "file");
        if (strcmp(cell(row, "go_tool_pprof"), "ok") == 0 && !strstr(file, ".txt")) {
            add_context("%s", file);
            check_round_trip(read_shared(text_of("corpus/pprof/%s", file)));
            checked++;
        }
        end_scope();
    }
    assert_in_range(checked, 40, SIZE_MAX);
}

/* Its first packet, a process tree, has the shape of a resource. */
TEST(a_perfetto_trace_is_not_taken_for_otlp)
{
    const char *const traces[] = {"heap_profile", "heap_jit", "heap_window", "heap_dump_max"};
    for (size_t i = 0; i < sizeof traces / sizeof *traces; i++) {
        bytes input = read_shared(text_of("corpus/perfetto/%s.pftrace", traces[i]));
        EXPECT(!proflint_report_layout(validate(NULL, input), NULL), "%s has a layout", traces[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(real_files_are_read_as_the_manifest_says),
        CASE(json_twins_say_what_their_binary_files_do),
        CASE(healthy_pprof_files_survive_a_trip_through_otlp),
        CASE(a_perfetto_trace_is_not_taken_for_otlp),
    };
    return has_shared_folder() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
