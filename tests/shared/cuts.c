/* Real profiles, cut at every length. */
#include "support/otlp_run.h"
#include "support/peer.h"
#include "support/shared.h"

/* The totals of the samples that are whole within the first `size` bytes. */
static const char *totals_within(bytes payload, size_t size)
{
    Profile *profile;
    while (!(profile = try_parse(slice(payload, 0, size))))
        size--;
    meaning left = meaning_of(profile, NAMES);
    return totals_text(&left);
}

typedef struct outcomes {
    size_t whole;
    size_t salvaged;
} outcomes;

static void check_cut(bytes file, size_t size, outcomes *seen)
{
    bytes cut = slice(file, 0, size);
    const proflint_report *report = repair(NULL, cut);
    if (proflint_report_ok(report)) {
        meaning original = meaning_of(parse(file), STACKS);
        meaning kept = meaning_of(expect_repaired(report, NULL), STACKS);
        assert_string_equal(kept.types, original.types);
        expect_same_traces(&original, &kept);
        seen->whole++;
        return;
    }
    expect_refused(report);
    assert_false(proflint_report_ok(validate(NULL, cut)));

    report = repair(options_with(PROFLINT_LOSSY), cut);
    if (!proflint_report_ok(report)) {
        expect_refused(report);
        return;
    }
    assert_int_equal(find_fix(report, "input/truncated")->fix, PROFLINT_FIX_LOSSY);
    meaning kept = meaning_of(expect_repaired(report, NULL), NAMES);
    if (file.data[0] != 0x1f)
        assert_string_equal(totals_text(&kept), totals_within(file, size));
    if (seen->salvaged++ % 1500 == 0)
        expect_peer_opens(output_of(report), &kept);
}

TEST(no_name_or_value_is_lost_without_lossy)
{
    /* Go's runtime, which streams; its pprof library; and writers in Python and JavaScript. */
    static const char *const names[] = {"go/go1.26-mutex-after.pb.gz", "pprof/go1.10-cpu.pb.gz",
                                        "pprof/ebpf-parca-agent-2021.pb.gz",
                                        "pprof/python-pypprof.pb.gz",
                                        "pprof/node-datadog-wall.pb.gz"};
    for (size_t i = 0; i < 2 * COUNT_OF(names); i++) {
        outcomes seen = {0};
        size_t size = 0;
        for (;; size++) {
            end_scope();
            bytes file = read_shared(text_of("corpus/%s", names[i / 2]));
            file = i % 2 ? gunzip(file) : file;
            if (size == file.size)
                break;
            add_context("%s, %zu of %zu bytes", names[i / 2], size, file.size);
            check_cut(file, size, &seen);
        }
        assert_in_range(seen.salvaged, size / 4, size);
        assert_in_range(seen.whole, i % 2 ? 0 : 8, 16);
    }
}

/* The length of a payload without its strings, which Go writes last. */
static size_t before_strings(bytes payload)
{
    for (size_t size = payload.size;; size--) {
        Profile *profile = try_parse(slice(payload, 0, size));
        if (profile && strings(profile).count == 0)
            return size;
    }
}

static meaning salvage(bytes cut, const char *reference)
{
    proflint_options *options = options_with(PROFLINT_LOSSY);
    bytes file = read_shared(reference);
    assert_int_equal(proflint_options_set_reference(options, file.data, file.size), PROFLINT_OK);
    return meaning_of(expect_repaired(repair(options, cut), NULL), NAMES);
}

TEST(a_reference_gives_back_the_names_of_its_own_binary_only)
{
    bytes payload = gunzip(read_shared("corpus/go/go1.26-mutex-after.pb.gz"));
    bytes cut = slice(payload, 0, before_strings(payload));
    const char *remedy = expect_only(validate(NULL, cut), "input/truncated")->remedy;
    assert_non_null(strstr(remedy, "stacks and no names"));

    meaning original = meaning_of(parse(payload), NAMES);
    meaning named = salvage(cut, "corpus/go/go1.26-mutex-after.pb.gz");
    assert_string_equal(named.types, original.types);
    expect_same_traces(&original, &named);

    meaning stranger = salvage(cut, "corpus/pprof/go-cpu-labels.pb.gz");
    assert_string_equal(stranger.types, "unknown_1/unknown unknown_2/unknown");
    for (size_t i = 0; i < stranger.trace_count; i++)
        assert_int_equal(strspn(stack_text(&stranger.traces[i]), "?;"),
                         strlen(stack_text(&stranger.traces[i])));
}

/* This writer puts samples before their types. */
TEST(evidence_serves_wherever_the_cut_falls)
{
    for (size_t size = 900; size < 1100; size++) {
        end_scope();
        bytes file = read_shared("corpus/pprof/ddtrace-go-delta-heap.pb");
        proflint_options *options = options_with(PROFLINT_LOSSY);
        if (size % 4 < 2)
            proflint_options_set_kind(options, "heap");
        else
            proflint_options_set_reference(options, file.data, file.size);
        add_context("%zu bytes", size);
        const proflint_report *report = repair(options, slice(file, 0, size));
        if (proflint_report_ok(report))
            assert_string_equal(proflint_report_total(report, 1)->type, "alloc_space");
        else
            expect_refused(report);
    }
}

TEST(a_whole_profile_names_the_cut_one_beside_it)
{
    bytes file = read_shared("corpus/go/go1.26-mutex-after.pb.gz");
    bytes payload = gunzip(file);
    bytes cut = gzip(slice(payload, 0, before_strings(payload)));
    cut = slice(cut, 0, cut.size - 9);
    meaning twice = meaning_of(parse(output_of(repair(NULL, join(file, file)))), NAMES);
    const bytes inputs[] = {join(file, cut), join(cut, file)};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        expect_refused(repair(NULL, inputs[i]));
        meaning seen = meaning_of(
            expect_repaired(repair(options_with(PROFLINT_LOSSY), inputs[i]), NULL), NAMES);
        expect_same_traces(&twice, &seen);
    }

    /* A CPU profile has as many types, and is not taken for its like. */
    bytes other = read_shared("corpus/go/go1.26-cpu-labels.pb.gz");
    meaning alone = meaning_of(parse(other), NAMES);
    meaning seen = meaning_of(
        expect_repaired(repair(options_with(PROFLINT_LOSSY), join(other, cut)), NULL), NAMES);
    expect_same_traces(&alone, &seen);
}

static void check_otlp_cuts(const char *name, size_t step)
{
    size_t salvaged = 0;
    size_t whole = read_shared(name).size;
    for (size_t size = 1; size + 2 < whole; size += step) {
        end_scope();
        add_context("%s, %zu of %zu bytes", name, size, whole);
        bytes cut = slice(read_shared(name), 0, size);
        expect_refused(repair(NULL, cut));
        const proflint_report *report = repair(options_with(PROFLINT_LOSSY), cut);
        if (proflint_report_ok(report)) {
            expect_mended(report, NULL);
            salvaged++;
        } else {
            expect_refused(report);
        }
    }
    assert_in_range(salvaged, whole / step / 2, whole);
}

TEST(otlp_is_salvaged_in_binary_and_json)
{
    check_otlp_cuts("corpus/otlp/async-profiler-links-v1.7.pb", 1);
    check_otlp_cuts("corpus/otlp/ebpf-v1.10.pb", 1009);
    check_otlp_cuts("corpus/otlp/ebpf-v1.5.pb", 4999);
    check_otlp_cuts("corpus/otlp/ebpf-v1.10.json", 7001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(no_name_or_value_is_lost_without_lossy),
        CASE(a_reference_gives_back_the_names_of_its_own_binary_only),
        CASE(evidence_serves_wherever_the_cut_falls),
        CASE(a_whole_profile_names_the_cut_one_beside_it),
        CASE(otlp_is_salvaged_in_binary_and_json)};
    return has_shared_folder() ? exit_status_with_peer(cmocka_run_group_tests(tests, NULL, NULL))
                               : EXIT_SKIPPED;
}
