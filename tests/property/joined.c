/* Profiles that are written end to end are told apart, and merge into the sum of their meanings. */
#include "support/generate.h"
#include "support/otlp_generate.h"
#include "support/otlp_run.h"
#include "support/peer.h"

enum {
    MOST_PARTS = 4,
};

static meaning sum_of(const meaning *parts, size_t count)
{
    meaning sum = parts[0];
    size_t traces = 0;
    for (size_t i = 0; i < count; i++)
        traces += parts[i].trace_count;
    sum.traces = NEW(trace, traces);
    sum.trace_count = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < parts[i].trace_count; k++)
            sum.traces[sum.trace_count++] = parts[i].traces[k];
    sum_traces(&sum);
    return sum;
}

/* Another run of one agent: the same header, and its strings in another order. */
static Profile *another_run(dice *d, bytes first)
{
    Profile *profile = parse(first);
    EACH (i, functions(profile))
        if (one_in(d, 2))
            PB(Function_set_name)
    (functions(profile).at[i], add_string(profile, text_of("f%" PRIu64, roll(d))));
    EACH (i, samples(profile))
        EACH (k, values(samples(profile).at[i]))
            values(samples(profile).at[i]).at[k] = (int64_t)roll_below(d, 1000);
    return profile;
}

static bytes pack(dice *d, unsigned style, bytes payload)
{
    switch (style < 3 ? style : roll_below(d, 3)) {
    case 0:
        return payload;
    case 1:
        return gzip(payload);
    default:
        return zstd(payload, one_in(d, 2));
    }
}

static void check_pprof_merge(dice *d)
{
    bytes first = serialize(generate_profile(d));
    size_t count = roll_between(d, 2, MOST_PARTS);
    unsigned style = (unsigned)roll_below(d, 4);
    meaning parts[MOST_PARTS];
    builder file = {0};
    int64_t duration = 0;
    for (size_t i = 0; i < count; i++) {
        Profile *profile = another_run(d, first);
        parts[i] = meaning_of(profile, STACKS);
        duration += PB(Profile_duration_nanos)(profile);
        put(&file, pack(d, style, serialize(profile)));
    }

    const proflint_finding *finding =
        expect_finding(validate(NULL, built(&file)), "input/concatenated");
    assert_non_null(strstr(finding->message, text_of("%zu profiles", count)));
    const proflint_report *report = repair(NULL, built(&file));
    Profile *merged = expect_repaired(report, NULL);
    meaning expected = sum_of(parts, count);
    meaning seen = meaning_of(merged, STACKS);
    expect_same_traces(&expected, &seen);
    assert_int_equal(PB(Profile_duration_nanos)(merged), duration);
    assert_in_range(mappings(merged).count, 0, mappings(parse(first)).count);
    if (one_in(d, 20))
        expect_peer_opens(output_of(report), &seen);

    seen = meaning_of(parse(converted(converting_to("pprof", 0), built(&file))), STACKS);
    expect_same_traces(&expected, &seen);
}

TEST(pprof_profiles_of_one_kind_merge)
{
    for_each_seed(200, check_pprof_merge);
}

static void check_otlp_merge(dice *d)
{
    int layout = (int)roll_between(d, 6, NEWEST_LAYOUT);
    proflint_options *options = new_options();
    proflint_options_set_layout(options, layout_name(layout));
    meaning parts[2];
    builder file = {0};
    otlp payload = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        /* Up to 1.7 a key has one unit in a payload, so only like payloads can merge. */
        if (i == 0 || layout >= FIRST_WITH_BLANK_ROWS)
            payload = generate_otlp(d, layout, WITH_PROFILE_IDS);
        parts[i] = otlp_meaning(payload, STACKS);
        put(&file, encode(payload.root));
    }
    expect_only(validate(options, built(&file)), "input/concatenated");
    meaning expected = sum_of(parts, COUNT_OF(parts));
    meaning seen = otlp_meaning(
        parse_otlp(layout, expect_mended(repair(options, built(&file)), options)), STACKS);
    expect_same_traces(&expected, &seen);
}

static void check_merged_conversion(dice *d)
{
    Profile *profile = small_profile();
    add_sample(profile, 1, (int64_t)roll_between(d, 1, 1000));
    bytes payload = converted(converting_to("otlp", 0), serialize(profile));
    proflint_options *options = converting_to("pprof", 0);
    proflint_options_set_value(options, "cpu");
    meaning twice = meaning_of(parse(converted(options, join(payload, payload))), NAMES);
    assert_int_equal(twice.totals[0], 2 * values(samples(profile).at[0]).at[0]);
}

TEST(merged_otlp_converts_to_pprof)
{
    for_each_seed(3, check_merged_conversion);
}

TEST(otlp_payloads_of_one_layout_merge)
{
    for_each_seed(100, check_otlp_merge);
}

typedef struct splitting {
    bytes input;
    bytes outputs[MOST_PARTS];
    size_t count;
} splitting;

static ptrdiff_t read_all(void *context, void *buffer, size_t size)
{
    splitting *s = context;
    size = size < s->input.size ? size : s->input.size;
    memcpy(buffer, s->input.data, size);
    s->input = slice(s->input, size, s->input.size);
    return (ptrdiff_t)size;
}

static bool take_part(void *context, const char *name, const void *data, size_t size)
{
    splitting *s = context;
    assert_in_range(s->count, 0, MOST_PARTS - 1);
    assert_int_equal(name[0], '1' + s->count);
    s->outputs[s->count++] = exact_copy((bytes){data, size});
    return true;
}

static void check_split(dice *d)
{
    bytes payloads[3];
    unsigned style = (unsigned)roll_below(d, 4);
    builder file = {0};
    for (size_t i = 0; i < COUNT_OF(payloads); i++) {
        Profile *profile = generate_profile(d);
        strings(profile).at[1] = upb_StringView_FromString(text_of("type%zu", i));
        payloads[i] = serialize(profile);
        put(&file, pack(d, style, payloads[i]));
    }
    assert_string_equal(expect_finding(validate(NULL, built(&file)), "input/concatenated")->needs,
                        "--out-dir");
    expect_refused(repair(options_with(PROFLINT_SPLIT), built(&file)));

    splitting s = {.input = built(&file)};
    proflint_report *report = new_report();
    assert_int_equal(proflint_run_stream(report, options_with(PROFLINT_SPLIT), PROFLINT_REPAIR,
                                         read_all, take_part, &s, 0),
                     PROFLINT_OK);
    expect_ok(report);
    assert_int_equal(s.count, COUNT_OF(payloads));
    for (size_t i = 0; i < s.count; i++)
        assert_true(same_bytes(gunzip(s.outputs[i]), payloads[i]));
}

TEST(profiles_of_different_kinds_split_into_their_own_bytes)
{
    for_each_seed(200, check_split);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(pprof_profiles_of_one_kind_merge), CASE(merged_otlp_converts_to_pprof),
        CASE(otlp_payloads_of_one_layout_merge),
        CASE(profiles_of_different_kinds_split_into_their_own_bytes)};
    return exit_status_with_peer(cmocka_run_group_tests(tests, NULL, NULL));
}
