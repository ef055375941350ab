/* Pyroscope's usual limits, at their boundaries. */
#include "support/pyroscope.h"

#include "support/generate.h"

static const int64_t SECOND = 1000000000;

static const char *repeated(char character, size_t count)
{
    return memset(NEW(char, count + 1), character, count);
}

static void add_label(Profile *profile, Sample *sample, const char *key, const char *text)
{
    Label *label = PB(Sample_add_label)(sample, scope_arena());
    PB(Label_set_key)(label, add_string(profile, key));
    if (text)
        PB(Label_set_str)(label, add_string(profile, text));
    else
        PB(Label_set_num)(label, 1);
}

static Profile *with_samples(size_t count)
{
    Profile *profile = small_profile();
    for (size_t i = 0; i < count; i++)
        add_sample(profile, 1, 1);
    return profile;
}

static Profile *with_depth(size_t depth)
{
    Profile *profile = with_samples(1);
    for (size_t i = 1; i < depth; i++)
        PB(Sample_add_location_id)(samples(profile).at[0], 1, scope_arena());
    return profile;
}

static Profile *with_labels(size_t count, const char *text)
{
    Profile *profile = with_samples(1);
    for (size_t i = 0; i < count; i++)
        add_label(profile, samples(profile).at[0], text_of("key%zu", i), text);
    return profile;
}

static Profile *with_numeric_labels(size_t count)
{
    return with_labels(count, NULL);
}

static Profile *with_string_labels(size_t count)
{
    Profile *profile = with_labels(count, "text");
    add_label(profile, samples(profile).at[0], "span_id", "b7ad6b7169203331");
    add_label(profile, samples(profile).at[0], "bytes", NULL);
    return profile;
}

static Profile *with_label_name(size_t size)
{
    Profile *profile = with_samples(1);
    add_label(profile, samples(profile).at[0], repeated('k', size), "text");
    return profile;
}

static Profile *with_label_value(size_t size)
{
    return with_labels(1, repeated('v', size));
}

static Profile *with_function_name(size_t size)
{
    Profile *profile = with_samples(1);
    PB(Function_set_name)(functions(profile).at[0], add_string(profile, repeated('f', size)));
    return profile;
}

/* The padding has a tag and three bytes of length. */
static Profile *with_size(size_t size)
{
    Profile *profile = with_samples(1);
    add_string(profile, repeated('p', size - serialize(profile).size - 4));
    assert_int_equal(serialize(profile).size, size);
    return profile;
}

TEST(each_limit_holds_at_its_boundary)
{
    static const struct {
        Profile *(*make)(size_t);
        size_t most;
        const char *rule;
        proflint_verdict verdict;
    } limits[] = {
        {with_samples, 16000, "pyroscope/sample-limit", PROFLINT_VERDICT_REJECTED},
        {with_size, (2 << 20) - SERIES_LABEL_BYTES, "pyroscope/size-limit",
         PROFLINT_VERDICT_REJECTED},
        {with_depth, 1000, "pyroscope/depth-limit", PROFLINT_VERDICT_LOSSY},
        {with_numeric_labels, 100, "pyroscope/label-count", PROFLINT_VERDICT_REJECTED},
        {with_string_labels, 26, "pyroscope/label-count", PROFLINT_VERDICT_REJECTED},
        {with_label_name, 1024, "pyroscope/label-length", PROFLINT_VERDICT_REJECTED},
        {with_label_value, 2048, "pyroscope/label-length", PROFLINT_VERDICT_REJECTED},
        {with_function_name, 65535, "pyroscope/long-string", PROFLINT_VERDICT_LOSSY},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        add_context("%s at %zu", limits[i].rule, limits[i].most);
        const proflint_options *options = lossy_for("pyroscope", 100);
        const proflint_report *within =
            validate(options, serialize(limits[i].make(limits[i].most)));
        expect_no_findings(within);
        expect_all_verdicts(within, PROFLINT_VERDICT_ACCEPTED);

        bytes over = serialize(limits[i].make(limits[i].most + 1));
        expect_only(validate(options, over), limits[i].rule);
        expect_all_verdicts(validate(options, over), limits[i].verdict);
        const proflint_report *report = repair(options, over);
        expect_repaired(report, options);
        expect_all_verdicts(report, PROFLINT_VERDICT_ACCEPTED);
        end_scope();
    }
}

/* The lists that Go leaves unpacked and the padding of varints do not count against the burst. */
static void expect_exact_size(bytes payload)
{
    size_t size = serialize(parse(payload)).size + SERIES_LABEL_BYTES;
    proflint_options *options = lossy_for("pyroscope", 100);
    set_pyroscope_limit(options, "burst-bytes", size);
    assert_null(find_finding(validate(options, payload), "pyroscope/size-limit"));
    set_pyroscope_limit(options, "burst-bytes", size - 1);
    expect_finding(validate(options, payload), "pyroscope/size-limit");
}

static void check_size(dice *d)
{
    expect_exact_size(generate_payload(d));
}

TEST(the_size_is_that_of_the_profile_encoded_anew)
{
    for_each_seed(100, check_size);
}

/* Its ids are 1, 2, 3, as most producers write them, and go up to `count`. */
static Profile *with_dense_ids(dice *d, size_t count)
{
    upb_Arena *arena = scope_arena();
    Profile *profile = small_profile();
    for (uint64_t id = 2; id <= count; id++) {
        Function *function = PB(Profile_add_function)(profile, arena);
        PB(Function_set_id)(function, id);
        PB(Function_set_name)(function, add_string(profile, text_of("f%" PRIu64, id)));
        Location *location = PB(Profile_add_location)(profile, arena);
        PB(Location_set_id)(location, id);
        PB(Line_set_function_id)(PB(Location_add_line)(location, arena), id);
    }
    for (size_t i = 0; i < 300; i++) {
        Sample *sample = add_sample(profile, count, (int64_t)roll_between(d, 1, 100000));
        for (size_t depth = roll_below(d, 130); depth > 0; depth--) {
            uint64_t id = roll_between(d, 1, one_in(d, 2) ? count : 100);
            PB(Sample_add_location_id)(sample, id, arena);
        }
        if (one_in(d, 8))
            add_label(profile, sample, "key", "text");
    }
    return profile;
}

/* Ids get a byte longer after 127 and 16,383, and the stacks lie either side of 128 bytes. */
static void check_dense_sizes(dice *d)
{
    static const size_t counts[] = {127, 128, 16383, 16384, 17000};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        expect_exact_size(serialize(with_dense_ids(d, counts[i])));
}

TEST(the_size_is_exact_for_ids_of_each_length)
{
    for_each_seed(1, check_dense_sizes);
}

/* The second of the two rules goes by what the first has measured. */
TEST(too_many_samples_do_not_change_what_is_said_of_the_size)
{
    bytes payload = serialize(with_samples(200));
    proflint_options *options = lossy_for("pyroscope", 100);
    set_pyroscope_limit(options, "burst-bytes", payload.size);
    const proflint_finding *alone =
        expect_finding(validate(options, payload), "pyroscope/size-limit");
    set_pyroscope_limit(options, "samples", 100);
    const proflint_report *both = validate(options, payload);
    expect_finding(both, "pyroscope/sample-limit");
    const proflint_finding *second = expect_finding(both, "pyroscope/size-limit");
    assert_string_equal(second->message, alone->message);
    assert_int_equal(second->fix, alone->fix);
}

TEST(the_window_leaves_out_its_ends)
{
    static const struct {
        int64_t age; /* in milliseconds */
        proflint_verdict verdict;
    } cases[] = {{3599999, PROFLINT_VERDICT_ACCEPTED},
                 {3600000, PROFLINT_VERDICT_REJECTED},
                 {-599999, PROFLINT_VERDICT_ACCEPTED},
                 {-600000, PROFLINT_VERDICT_REJECTED}};
    Profile *profile = with_samples(1);
    PB(Profile_set_time_nanos)(profile, 1735689600 * SECOND);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        proflint_options *options = lossy_for("pyroscope", 100);
        proflint_options_set_now(options, 1735689600 * SECOND + cases[i].age * (SECOND / 1000));
        expect_all_verdicts(validate(options, serialize(profile)), cases[i].verdict);
    }
}

TEST(shortened_labels_stay_apart)
{
    Profile *profile = with_samples(2);
    EACH (i, samples(profile))
        add_label(profile, samples(profile).at[i], "query",
                  text_of("%s%zu%s", repeated('a', 2000), i, repeated('z', 2000)));
    const proflint_options *options = lossy_for("pyroscope", 0);
    Profile *output = expect_repaired(repair(options, serialize(profile)), options);
    assert_int_equal(meaning_of(output, STACKS).trace_count, 2);
}

TEST(a_label_goes_with_its_repeats)
{
    Profile *profile = with_string_labels(26);
    for (size_t i = 0; i < 20; i++)
        add_label(profile, samples(profile).at[0], "surplus", "text");
    const proflint_options *options = lossy_for("pyroscope", 100);
    Profile *output = expect_repaired(repair(options, serialize(profile)), options);
    assert_int_equal(labels(samples(output).at[0]).count, 28);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(each_limit_holds_at_its_boundary),
        CASE(the_size_is_that_of_the_profile_encoded_anew),
        CASE(the_window_leaves_out_its_ends),
        CASE(shortened_labels_stay_apart),
        CASE(a_label_goes_with_its_repeats),
        CASE(the_size_is_exact_for_ids_of_each_length),
        CASE(too_many_samples_do_not_change_what_is_said_of_the_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
