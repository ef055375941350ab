/* Real files can be made acceptable to Pyroscope and Parca, or are refused for a good reason. */
#include "support/pyroscope.h"

#include "support/otlp_run.h"
#include "support/shared.h"

typedef struct refusal {
    const char *file;
    const char *reason; /* a part of it */
} refusal;

/* Whether the file is listed, and then it must have been refused so. */
static bool is_refused(const proflint_report *report, const char *file, const refusal *list)
{
    for (; list->file; list++) {
        if (strcmp(list->file, file) != 0)
            continue;
        expect_refused(report);
        EXPECT(strstr(proflint_report_refusal(report), list->reason), "another reason: %s",
               proflint_report_refusal(report));
        return true;
    }
    return false;
}

static void for_each_file(const char *folder, size_t least, void (*run)(entry row, bytes input))
{
    size_t count = 0;
    for (entry row; read_entry(folder, count, &row); count++) {
        add_context("%s", cell(row, "file"));
        run(row, read_shared(text_of("corpus/%s/%s", folder, cell(row, "file"))));
        end_scope();
    }
    assert_in_range(count, least, SIZE_MAX);
}

static void repair_pprof(entry row, bytes input)
{
    static const refusal refusals[] = {
        /* Of 28,565 samples 12,565 must go, and the lightest hold 14% of the cpu time. */
        {"ddprof-native.pb.gz", "% of cpu_time/nanoseconds, and --max-loss allows 10%"},
        /* 4,430 samples must go, and each is at least one of 24,029 ticks: 18%. */
        {"large.cpu.pb.gz", "% of samples/count, and --max-loss allows 10%"},
        /* A quarter of its gauges is negative. The finding names --drop-type. */
        {"go-heap-delta.pb.gz", "% of inuse_objects/count, and --max-loss allows 10%"},
        {0},
    };
    proflint_options *options = lossy_for("pyroscope,parca", 10);
    const proflint_report *report = repair(options, input);
    if (is_refused(report, cell(row, "file"), refusals)) {
        proflint_options_set_max_loss(options, 30);
        report = repair(options, input);
    }
    meaning seen = meaning_of(expect_repaired(report, options), NAMES);
    expect_all_verdicts(report, PROFLINT_VERDICT_ACCEPTED);
    expect_all_verdicts(validate(options, output_of(report)), PROFLINT_VERDICT_ACCEPTED);
    if (!find_fix(report, "pyroscope/negative-value"))
        assert_string_equal(totals_text(&seen), cell(row, "totals"));
}

TEST(every_pprof_suits_pyroscope_and_parca_after_a_repair)
{
    for_each_file("pprof", 50, repair_pprof);
}

static void validate_go(entry row, bytes input)
{
    const char *file = cell(row, "file");
    if (strstr(file, ".pb") && !strstr(file, "delta"))
        expect_all_verdicts(validate(lossy_for("pyroscope", 10), input), PROFLINT_VERDICT_ACCEPTED);
}

TEST(snapshots_of_go_runtimes_are_accepted_as_they_are)
{
    for_each_file("go", 40, validate_go);
}

static void repair_otlp(entry row, bytes input)
{
    /* One profile has 207,477 events, and fits only without their timestamps. */
    static const refusal refusals[] = {
        {"ebpf-offcpu-v1.5.pb", "pyroscope/sample-limit needs --lossy"},
        {0},
    };
    proflint_options *options = new_options();
    proflint_options_add_targets(options, "pyroscope");
    const proflint_report *report = repair(options, input);
    if (is_refused(report, cell(row, "file"), refusals)) {
        options = lossy_for("pyroscope", 0);
        report = repair(options, input);
    }
    expect_all_verdicts(report, PROFLINT_VERDICT_ACCEPTED);
    expect_mended(report, options);
}

TEST(every_otlp_payload_suits_pyroscope_after_a_repair)
{
    for_each_file("otlp", 14, repair_otlp);
}

static void convert_pprof(entry row, bytes input)
{
    static const char no_period[] = "pyroscope/no-period has no fix";
    static const refusal refusals[] = {
        {"ddprof-native.pb.gz", "pyroscope/sample-limit needs --lossy"},
        {"heap_go_truncated_3.pb.gz", "pyroscope/sample-limit needs --lossy"},
        {"large.cpu.pb.gz", "pyroscope/sample-limit needs --lossy"},
        /* They count ticks of cpu, and do not say how long one is. */
        {"ebpf-parca-labels.pb.gz", no_period},
        {"ebpf-parca-rust.pb.gz", no_period},
        /* Their types have no names. */
        {"ebpf-line-function-id-0.pb.gz", no_period},
        {"parca-blank-types.pb.gz", no_period},
        {0},
    };
    proflint_options *options = converting_to("otlp", 0);
    proflint_options_add_targets(options, "pyroscope");
    const proflint_report *report = convert(options, input);
    if (is_refused(report, cell(row, "file"), refusals))
        return;
    expect_ok(report);
    expect_all_verdicts(report, strcmp(cell(row, "file"), "go-heap-delta.pb.gz") == 0
                                    ? PROFLINT_VERDICT_LOSSY
                                    : PROFLINT_VERDICT_ACCEPTED);
}

TEST(every_pprof_suits_pyroscope_as_otlp)
{
    for_each_file("pprof", 50, convert_pprof);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(every_pprof_suits_pyroscope_and_parca_after_a_repair),
        CASE(snapshots_of_go_runtimes_are_accepted_as_they_are),
        CASE(every_otlp_payload_suits_pyroscope_after_a_repair),
        CASE(every_pprof_suits_pyroscope_as_otlp),
    };
    return has_shared_folder() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
