/* Real files raise no false alarm, and keep every stack and total through a repair. */
#include "support/peer.h"
#include "support/run.h"
#include "support/shared.h"
#include "support/wrappings.h"

/* `original` is NULL where the input's stacks cannot be read without repairing it. */
static void check_repairs(entry row, bytes input, const meaning *original)
{
    const proflint_options *modes[] = {NULL, options_with(PROFLINT_COMPACT)};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        add_context("%s", i == 0 ? "" : ", compacted");
        const proflint_report *report = repair(modes[i], input);
        assert_int_equal(proflint_report_changed(report), proflint_report_fix(report, 0) != NULL);
        if (original && proflint_report_ok(report) && !proflint_report_changed(report)) {
            assert_true(same_bytes(output_of(report), input));
            continue;
        }
        meaning seen = meaning_of(expect_repaired(report, modes[i]), STACKS);
        assert_string_equal(totals_text(&seen), cell(row, "totals"));
        if (original)
            expect_same_traces(original, &seen);
        expect_peer_opens(output_of(report), &seen);
    }
}

static void check_healthy(entry row, bytes input)
{
    const proflint_report *report = validate(options_with(PROFLINT_NOTES), input);
    EXPECT(proflint_report_ok(report), "a false alarm:\n%s", rendered(report, PROFLINT_STYLE_TEXT));
    meaning original = meaning_of(parse(input), STACKS);
    assert_string_equal(totals_text(&original), cell(row, "totals"));
    check_repairs(row, input, &original);
}

static void check_folder(const char *folder, size_t least)
{
    size_t checked = 0;
    entry row;
    for (size_t i = 0; read_entry(folder, i, &row); i++) {
        const char *file = cell(row, "file");
        if (strcmp(cell(row, "go_tool_pprof"), "ok") == 0 && !strstr(file, ".txt")) {
            add_context("%s", file);
            check_healthy(row, read_shared(text_of("corpus/%s/%s", folder, file)));
            checked++;
        }
        end_scope();
    }
    assert_in_range(checked, least, SIZE_MAX);
}

TEST(files_of_many_producers_are_healthy)
{
    check_folder("pprof", 40);
}

TEST(files_of_go_runtimes_are_healthy)
{
    check_folder("go", 40);
}

static bytes read_broken(const char *file, const char *rule, entry *row)
{
    add_context("%s", file);
    size_t position = 0;
    do
        EXPECT(read_entry("pprof", position++, row), "the manifest lacks the file");
    while (strcmp(cell(*row, "file"), file) != 0);
    bytes input = read_shared(text_of("corpus/pprof/%s", file));
    assert_int_equal(expect_finding(validate(NULL, input), rule)->severity, PROFLINT_ERROR);
    return input;
}

TEST(dotnet_functions_without_ids_are_repaired)
{
    entry row;
    bytes input = read_broken("dotnet-function-id-0.pb", "index/ids-unset", &row);
    Profile *meant = parse(input);
    EACH (i, functions(meant))
        PB(Function_set_id)(functions(meant).at[i], i + 1);
    assert_null(why_refused(meant));
    meaning original = meaning_of(meant, STACKS);
    check_repairs(row, input, &original);
    end_scope();
}

TEST(ebpf_lines_without_functions_are_repaired)
{
    entry row;
    bytes input = read_broken("ebpf-line-function-id-0.pb.gz", "index/zero-reference", &row);
    meaning original = meaning_of(parse(input), STACKS);
    check_repairs(row, input, &original);
    end_scope();
}

TEST(profiles_in_zstd_and_lz4_are_rewrapped)
{
    static const char *const files[] = {"libdatadog-example.pb.zst", "php-wordpress.pb.lz4"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        entry row;
        bytes input = read_broken(files[i], "input/wrapping", &row);
        check_repairs(row, input, NULL);
        end_scope();
    }
}

TEST(captured_requests_are_only_wrapped)
{
    static const struct {
        const char *file;
        const char *layers;
        size_t samples;
    } requests[] = {{"nodejs-wall-raw", "http gzip", 103},
                    {"nodejs-heap-raw", "http gzip", 57},
                    {"nodejs-wall-multipart", "http multipart gzip", 101}};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        bytes input = read_shared(text_of("corpus/requests/%s.http", requests[i].file));
        expect_only(validate(NULL, input), "input/wrapping");
        const proflint_report *report = repair(NULL, input);
        expect_layers(report, requests[i].layers);
        Profile *profile = expect_repaired(report, NULL);
        assert_int_equal(samples(profile).count, requests[i].samples);
        meaning seen = meaning_of(profile, NAMES);
        expect_peer_opens(output_of(report), &seen);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(files_of_many_producers_are_healthy),
        CASE(files_of_go_runtimes_are_healthy),
        CASE(dotnet_functions_without_ids_are_repaired),
        CASE(ebpf_lines_without_functions_are_repaired),
        CASE(profiles_in_zstd_and_lz4_are_rewrapped),
        CASE(captured_requests_are_only_wrapped),
    };
    return has_shared_folder() ? exit_status_with_peer(cmocka_run_group_tests(tests, NULL, NULL))
                               : EXIT_SKIPPED;
}
