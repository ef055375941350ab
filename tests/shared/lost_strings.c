/* Go's empty delta profiles that lost their strings get them back, and nothing is invented. */
#include "support/peer.h"
#include "support/run.h"
#include "support/shared.h"

#define CONTENTION_TYPES "contentions/count delay/nanoseconds"
#define HEAP_TYPES "alloc_objects/count alloc_space/bytes inuse_objects/count inuse_space/bytes"

static const struct kind {
    const char *name;
    const char *types;
    const char *period_type;
} kinds[] = {
    {"mutex", CONTENTION_TYPES, "contentions/count"},
    {"block", CONTENTION_TYPES, "contentions/count"},
    {"heap", HEAP_TYPES, "space/bytes"},
    {"allocs", HEAP_TYPES, "space/bytes"},
};

static bytes read_delta(const char *runtime, const char *kind)
{
    return read_shared(text_of("corpus/go/%s-%s-delta-empty.pb.gz", runtime, kind));
}

static proflint_options *with_reference(bytes reference)
{
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_reference(options, reference.data, reference.size),
                     PROFLINT_OK);
    return options;
}

static Profile *expect_restored(const proflint_options *options, bytes input,
                                const struct kind *kind)
{
    const proflint_report *report = repair(options, input);
    Profile *output = expect_repaired(report, options);
    assert_non_null(find_fix(report, "strings/lost"));
    assert_int_equal(find_fix(report, "strings/lost")->fix, PROFLINT_FIX_INFERRED);

    meaning seen = meaning_of(output, EVERYTHING);
    assert_string_equal(seen.types, kind->types);
    const ValueType *period = PB(Profile_period_type)(output);
    assert_non_null(period);
    assert_string_equal(text_of("%s/%s", string_at(output, PB(ValueType_type)(period)),
                                string_at(output, PB(ValueType_unit)(period))),
                        kind->period_type);

    Profile *original = parse(input);
    assert_int_equal(PB(Profile_period)(output), PB(Profile_period)(original));
    assert_int_equal(PB(Profile_time_nanos)(output), PB(Profile_time_nanos)(original));
    assert_int_equal(PB(Profile_duration_nanos)(output), PB(Profile_duration_nanos)(original));
    assert_int_equal(samples(output).count, 0);
    expect_peer_opens(output_of(report), &seen);
    return output;
}

static void expect_mapping(Profile *output, const char *file, const char *build_id)
{
    assert_int_equal(mappings(output).count, 1);
    const Mapping *m = mappings(output).at[0];
    assert_string_equal(string_at(output, PB(Mapping_filename)(m)), file);
    assert_string_equal(string_at(output, PB(Mapping_build_id)(m)), build_id);
    assert_int_equal(PB(Mapping_memory_start)(m), 0x400000);
}

TEST(signatures_restore_the_types)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        add_context("%s", kinds[i].name);
        bytes input = read_delta("go1.21-cl483137", kinds[i].name);
        assert_int_equal(expect_only(validate(NULL, input), "strings/lost")->severity,
                         PROFLINT_ERROR);
        expect_mapping(expect_restored(NULL, input, &kinds[i]), "", "");
        expect_restored(options_with(PROFLINT_COMPACT), input, &kinds[i]);
        expect_refused(repair(options_with(PROFLINT_NO_INFER), input));
        end_scope();
    }
}

TEST(a_reference_restores_the_mappings_wherever_it_was_loaded)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        add_context("%s", kinds[i].name);
        bytes input = read_delta("go1.21-cl483137", kinds[i].name);
        bytes healthy = read_delta("go1.21", kinds[i].name);
        expect_mapping(expect_restored(with_reference(healthy), input, &kinds[i]), "/srv/app/shop",
                       "");

        Profile *moved = parse(healthy);
        Mapping *m = mappings(moved).at[0];
        PB(Mapping_set_memory_start)(m, PB(Mapping_memory_start)(m) + 0x55d0a0000000);
        PB(Mapping_set_memory_limit)(m, PB(Mapping_memory_limit)(m) + 0x55d0a0000000);
        PB(Mapping_set_build_id)(m, add_string(moved, "0123abcd"));
        expect_mapping(expect_restored(with_reference(serialize(moved)), input, &kinds[i]),
                       "/srv/app/shop", "0123abcd");
        end_scope();
    }
}

TEST(the_mappings_of_another_binary_are_not_taken)
{
    bytes input = read_delta("go1.21-cl483137", "mutex");
    expect_mapping(expect_restored(with_reference(read_delta("go1.26", "mutex")), input, &kinds[0]),
                   "", "");
}

/* Goroutine and threadcreate profiles both have one type and a period of 1. */
TEST(one_type_is_ambiguous)
{
    Profile *profile = parse(read_delta("go1.21-cl483137", "mutex"));
    PB(Profile_resize_sample_type)(profile, 1, scope_arena());
    bytes input = serialize(profile);

    const proflint_report *report = repair(NULL, input);
    expect_refused(report);
    const proflint_finding *finding = expect_only(report, "strings/lost");
    assert_true(finding->blocks);
    assert_non_null(strstr(rendered(report, PROFLINT_STYLE_TEXT), "--kind"));
    assert_non_null(strstr(rendered(report, PROFLINT_STYLE_TEXT), "--reference"));

    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_kind(options, "goroutine"), PROFLINT_OK);
    expect_restored(options, input, &(struct kind){"", "goroutine/count", "goroutine/count"});
    expect_restored(with_reference(read_delta("go1.21", "threadcreate")), input,
                    &(struct kind){"", "threadcreate/count", "threadcreate/count"});

    assert_int_equal(proflint_options_set_kind(options, "heap"), PROFLINT_OK);
    expect_refused(repair(options, input));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(signatures_restore_the_types),
        CASE(a_reference_restores_the_mappings_wherever_it_was_loaded),
        CASE(the_mappings_of_another_binary_are_not_taken),
        CASE(one_type_is_ambiguous),
    };
    return has_shared_folder() ? exit_status_with_peer(cmocka_run_group_tests(tests, NULL, NULL))
                               : EXIT_SKIPPED;
}
