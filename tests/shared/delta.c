/* Deltas of real Go snapshots, against the real `go tool pprof -base`. */
#include "support/delta.h"

#include "support/otlp_run.h"
#include "support/peer.h"
#include "support/shared.h"

static const char *const kinds[] = {"heap", "allocs", "mutex", "block"};

static bytes read_go(const char *kind, const char *which)
{
    return read_shared(text_of("corpus/go/go1.26-%s-%s.pb.gz", kind, which));
}

TEST(each_pair_has_the_stacks_and_values_of_go_tool_pprof)
{
    for (size_t i = 0; i < COUNT_OF(kinds) && has_peer(); i++) {
        bytes before = read_go(kinds[i], "before");
        bytes after = read_go(kinds[i], "after");
        const proflint_report *report =
            delta(options_with(PROFLINT_SUBTRACT_GAUGES), before, after);
        expect_no_findings(report);
        meaning expected = meaning_of(parse(peer_difference(before, after)), STACKS);
        meaning seen = meaning_of(parse_conforming(output_of(report)), STACKS);
        assert_int_not_equal(expected.trace_count, 0);
        expect_same_traces(&expected, &seen);
        expect_peer_opens(output_of(report), &seen);
        expect_no_delta(delta(NULL, read_go(kinds[i], "after"), read_go(kinds[i], "before")),
                        "delta/swapped");
    }
}

TEST(a_snapshot_less_itself_is_empty_and_keeps_its_header)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        bytes input = read_go(kinds[i], "after");
        bytes output = subtracted(options_with(PROFLINT_SUBTRACT_GAUGES), input, input);
        expect_no_findings(validate(NULL, output));
        Profile *empty = parse_conforming(output);
        assert_int_equal(samples(empty).count + locations(empty).count, 0);
        assert_int_equal(mappings(empty).count, mappings(parse(input)).count);
        meaning whole = meaning_of(parse(input), NAMES);
        meaning seen = meaning_of(empty, NAMES);
        assert_string_equal(whole.types, seen.types);
        assert_string_equal(whole.header, seen.header);
        expect_peer_opens(output, &seen);
    }
}

TEST(real_deltas_and_unlike_profiles_are_refused)
{
    bytes heap_delta = read_go("heap", "delta-nonempty");
    expect_no_delta(delta(NULL, read_go("heap", "before"), read_go("mutex", "after")),
                    "delta/incompatible");
    expect_no_delta(
        delta(NULL, read_shared("corpus/go/go1.21-heap-delta-nonempty.pb.gz"), heap_delta),
        "delta/already-delta");
    expect_no_delta(
        delta(NULL, read_go("mutex", "delta-empty"), read_go("mutex", "delta-nonempty")),
        "delta/already-delta");
}

TEST(a_heap_delta_reaches_pyroscope_with_all_its_allocations)
{
    bytes input = read_go("heap", "delta-nonempty");
    proflint_options *options = new_options();
    proflint_options_add_targets(options, "pyroscope");
    proflint_options_add_types(options, PROFLINT_DROP_TYPES, "inuse_objects,inuse_space");
    const proflint_report *report = repair(options, input);
    expect_ok(report);
    assert_int_equal(proflint_report_verdict(report, 0)->verdict, PROFLINT_VERDICT_ACCEPTED);

    meaning whole = meaning_of(parse(input), NAMES);
    meaning seen = meaning_of(parse_conforming(output_of(report)), NAMES);
    assert_string_equal(seen.types, "alloc_objects/count alloc_space/bytes");
    assert_string_equal(totals_text(&seen),
                        text_of("%s %s", wide_text(whole.totals[0]), wide_text(whole.totals[1])));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(each_pair_has_the_stacks_and_values_of_go_tool_pprof),
        CASE(a_snapshot_less_itself_is_empty_and_keeps_its_header),
        CASE(real_deltas_and_unlike_profiles_are_refused),
        CASE(a_heap_delta_reaches_pyroscope_with_all_its_allocations),
    };
    return has_shared_folder() ? exit_status_with_peer(cmocka_run_group_tests(tests, NULL, NULL))
                               : EXIT_SKIPPED;
}
