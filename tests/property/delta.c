/* The delta of two snapshots of a made-up process is what that process did, however each is
 * numbered, ordered, loaded and split into duplicates. */
#include "support/delta.h"

#include "support/generate.h"
#include "support/otlp_generate.h"
#include "support/otlp_run.h"

enum {
    SITES = 12, /* places in the code, over two binaries */
    TRACES = 24,
    DEEPEST = 5,
    SEGMENT = 0x1000,
    COUNTER = 0,
    GAUGE = 1,
};

#define START INT64_C(1700000000000000000)
#define GAP INT64_C(15000000000)

typedef struct process {
    size_t depths[TRACES];
    size_t sites[TRACES][DEEPEST];
} process;

typedef struct moment {
    int64_t time;
    int64_t duration;
    uint64_t load_address;
    int64_t values[TRACES][2];
} moment;

static void add_type(Profile *p, const char *name)
{
    ValueType *type = PB(Profile_add_sample_type)(p, scope_arena());
    PB(ValueType_set_type)(type, add_string(p, name));
    PB(ValueType_set_unit)(type, add_string(p, "bytes"));
}

static uint64_t start_of(const moment *s, size_t binary)
{
    return s->load_address + binary * 16 * SEGMENT;
}

/* Every id is the thing's number times `step`, plus 1. */
static void add_site(Profile *p, const moment *s, size_t site, uint64_t step)
{
    Function *function = PB(Profile_add_function)(p, scope_arena());
    PB(Function_set_id)(function, site * step + 1);
    PB(Function_set_name)(function, add_string(p, text_of("f%zu", site / 2)));
    Location *location = PB(Profile_add_location)(p, scope_arena());
    PB(Location_set_id)(location, site * step + 1);
    PB(Location_set_mapping_id)(location, site % 3 / 2 * step + 1);
    PB(Location_set_address)(location, start_of(s, site % 3 / 2) + 16 * site + 1);
    PB(Line_set_function_id)(PB(Location_add_line)(location, scope_arena()), site * step + 1);
}

static void add_label(Profile *p, Sample *sample, const char *key, size_t value)
{
    Label *label = PB(Sample_add_label)(sample, scope_arena());
    PB(Label_set_key)(label, add_string(p, key));
    PB(Label_set_str)(label, add_string(p, text_of("%zu", value)));
}

/* Traces with one stack differ in their labels. */
static Sample *add_trace(dice *d, Profile *p, const process *code, size_t path, uint64_t step)
{
    Sample *sample = PB(Profile_add_sample)(p, scope_arena());
    for (size_t i = 0; i < code->depths[path]; i++)
        PB(Sample_add_location_id)(sample, code->sites[path][i] * step + 1, scope_arena());
    bool is_reversed = one_in(d, 2);
    for (size_t i = 0; i < 2; i++) {
        bool is_first = (i == 0) != is_reversed;
        add_label(p, sample, is_first ? "tenant" : "route", is_first ? path % 5 : path / 5);
    }
    return sample;
}

static bytes snapshot_of(dice *d, const process *code, const moment *s, bool is_reversed)
{
    Profile *p = PB(Profile_new)(scope_arena());
    add_string(p, "");
    add_type(p, is_reversed ? "inuse_space" : "alloc_space");
    add_type(p, is_reversed ? "alloc_space" : "inuse_space");
    PB(Profile_set_time_nanos)(p, s->time);
    PB(Profile_set_duration_nanos)(p, s->duration);
    uint64_t step = roll_between(d, 1, 9);
    for (size_t binary = 0; binary < 2; binary++) {
        Mapping *mapping = PB(Profile_add_mapping)(p, scope_arena());
        PB(Mapping_set_id)(mapping, binary * step + 1);
        PB(Mapping_set_memory_start)(mapping, start_of(s, binary));
        PB(Mapping_set_memory_limit)(mapping, start_of(s, binary) + SEGMENT);
        PB(Mapping_set_filename)(mapping, add_string(p, binary == 0 ? "/app" : "/libc.so"));
    }

    bool is_used[SITES] = {0};
    const size_t *order = roll_order(d, TRACES);
    for (size_t i = 0; i < TRACES; i++) {
        int64_t left[2] = {s->values[order[i]][is_reversed], s->values[order[i]][!is_reversed]};
        while (left[0] != 0 || left[1] != 0) {
            Sample *sample = add_trace(d, p, code, order[i], step);
            int64_t share = (int64_t)roll_between(d, 1, 2);
            for (size_t column = 0; column < 2; column++) {
                PB(Sample_add_value)(sample, left[column] / share, scope_arena());
                left[column] -= left[column] / share;
            }
            for (size_t k = 0; k < code->depths[order[i]]; k++)
                is_used[code->sites[order[i]][k]] = true;
        }
    }
    order = roll_order(d, SITES);
    for (size_t i = 0; i < SITES; i++)
        if (is_used[order[i]])
            add_site(p, s, order[i], step);
    return serialize(p);
}

typedef struct story {
    process code;
    moment before;
    moment after;
    moment expected;
    size_t vanished;
    proflint_options *options;
} story;

static int64_t roll_value(dice *d)
{
    /* Some are past 2^53, where a double would round. */
    return one_in(d, 3) ? 0 : (int64_t)roll_between(d, 1, one_in(d, 4) ? UINT64_C(1) << 56 : 1000);
}

static story *roll_story(dice *d)
{
    story *s = NEW(story, 1);
    bool subtracts = one_in(d, 2);
    s->options = subtracts ? options_with(PROFLINT_SUBTRACT_GAUGES) : new_options();
    s->before = (moment){START, .load_address = roll_between(d, 1, 999) << 24};
    s->after = (moment){START + GAP, .load_address = roll_between(d, 1, 999) << 24};
    s->expected = (moment){START + GAP, GAP, .load_address = s->after.load_address};
    for (size_t path = 0; path < TRACES; path++) {
        s->code.depths[path] = roll_between(d, 1, DEEPEST);
        for (size_t i = 0; i < DEEPEST; i++)
            s->code.sites[path][i] = roll_below(d, SITES);
        int64_t *before = s->before.values[path];
        int64_t *after = s->after.values[path];
        bool vanishes = path > 0 && one_in(d, 20);
        before[COUNTER] = vanishes ? 7 : roll_value(d);
        before[GAUGE] = roll_value(d);
        after[COUNTER] = vanishes ? 0 : before[COUNTER] + roll_value(d) + (path == 0 ? 999 : 0);
        after[GAUGE] = vanishes ? 0 : roll_value(d);
        s->expected.values[path][COUNTER] = vanishes ? 0 : after[COUNTER] - before[COUNTER];
        s->expected.values[path][GAUGE] = after[GAUGE] - (subtracts ? before[GAUGE] : 0);
        s->vanished += vanishes;
    }
    return s;
}

static void expect_story(dice *d, const story *s, const proflint_report *report, bytes pprof)
{
    if (s->vanished > 0)
        assert_int_equal(expect_only(report, "delta/vanished-stack")->count, s->vanished);
    else
        expect_no_findings(report);
    meaning expected = meaning_of(parse(snapshot_of(d, &s->code, &s->expected, false)), STACKS);
    Profile *output = parse_conforming(pprof);
    meaning seen = meaning_of(output, STACKS);
    expect_same_meaning(&expected, &seen);
    assert_int_equal(samples(output).count, seen.trace_count);
    assert_int_equal(mappings(output).count, 2);
}

static void check_pprof(dice *d)
{
    const story *s = roll_story(d);
    const proflint_report *report =
        delta(s->options, snapshot_of(d, &s->code, &s->before, one_in(d, 2)),
              snapshot_of(d, &s->code, &s->after, false));
    expect_ok(report);
    expect_story(d, s, report, output_of(report));
}

TEST(a_delta_of_pprofs_is_what_happened)
{
    for_each_seed(150, check_pprof);
}

static void check_otlp(dice *d)
{
    const story *s = roll_story(d);
    int layout = (int)roll_between(d, OLDEST_WRITTEN_LAYOUT, NEWEST_LAYOUT);
    const proflint_options *to_otlp = converting_to(one_in(d, 4) ? "otlp-json" : "otlp", layout);
    const proflint_report *report =
        delta(s->options, converted(to_otlp, snapshot_of(d, &s->code, &s->before, one_in(d, 2))),
              converted(to_otlp, snapshot_of(d, &s->code, &s->after, false)));
    expect_ok(report);
    expect_story(d, s, report, converted(converting_to("pprof", 0), output_of(report)));
}

TEST(a_delta_of_otlp_is_what_happened)
{
    for_each_seed(100, check_otlp);
}

/* The types of a profile, as a list for the options. */
static const char *types_in(bytes input)
{
    const proflint_report *report = repair(NULL, input);
    builder list = {0};
    const proflint_total *total;
    for (size_t i = 0; (total = proflint_report_total(report, i)); i++)
        put_text(&list, text_of("%s/%s,", total->type, total->unit));
    return built_text(&list);
}

static proflint_options *subtracting_all(bytes input)
{
    proflint_options *options = options_with(PROFLINT_SUBTRACT_GAUGES);
    assert_int_equal(proflint_options_add_types(options, PROFLINT_GAUGE_TYPES, types_in(input)),
                     PROFLINT_OK);
    return options;
}

/* Taken from nothing twice, a profile is itself again, and all of it has been copied across. */
static void check_any_pprof(dice *d)
{
    bytes input = generate_payload(d);
    const proflint_options *options = subtracting_all(input);
    bytes empty = subtracted(options, input, input);
    assert_int_equal(samples(parse_conforming(empty)).count, 0);
    assert_int_equal(mappings(parse(empty)).count, mappings(parse(input)).count);

    const proflint_report *negated = delta(options, input, empty);
    const proflint_finding *overflow = find_finding(negated, "delta/overflow");
    if (overflow && strstr(overflow->message, " 9223372036854775808,"))
        return;
    expect_ok(negated);
    bytes again = subtracted(options, output_of(negated), empty);
    meaning expected = meaning_of(parse(input), NAMES);
    meaning seen = meaning_of(parse_conforming(again), NAMES);
    assert_string_equal(expected.types, seen.types);
    expect_same_traces(&expected, &seen);
}

TEST(any_pprof_less_itself_is_empty)
{
    for_each_seed(60, check_any_pprof);
}

static size_t paired_payloads;

static void check_any_otlp(dice *d)
{
    int layout = (int)roll_between(d, OLDEST_LAYOUT, NEWEST_LAYOUT);
    add_context(", layout 1.%d", layout);
    otlp payload = generate_otlp(d, layout, one_in(d, 2) ? WITH_UNKNOWN_FIELDS : 0);
    bytes input = encode(payload.root);
    proflint_options *options = subtracting_all(input);
    proflint_options_set_layout(options, layout_name(layout));
    const proflint_report *report = delta(options, input, input);
    const proflint_finding *refusal = find_finding(report, "delta/incompatible");
    if (refusal && strstr(refusal->message, "several profiles"))
        return;
    expect_ok(report);
    bytes empty = output_of(report);
    assert_int_equal(proflint_report_sample_count(validate(options, empty)), 0);

    otlp again = parse_otlp(layout, subtracted(options, subtracted(options, input, empty), empty));
    assert_null(why_otlp_is_broken(again));
    meaning expected = otlp_meaning(payload, STACKS);
    meaning seen = otlp_meaning(again, STACKS);
    expect_same_traces(&expected, &seen);
    paired_payloads++;
}

TEST(any_otlp_less_itself_is_empty)
{
    for_each_seed(120, check_any_otlp);
    assert_int_not_equal(paired_payloads, 0);
}

static bytes counts_of(int64_t first, int64_t second)
{
    Profile *profile = small_profile();
    add_sample(profile, 1, first);
    add_sample(profile, 1, second);
    return serialize(profile);
}

TEST(only_a_result_can_overflow)
{
    proflint_options *options = new_options();
    proflint_options_add_types(options, PROFLINT_COUNTER_TYPES, "cpu");
    bytes huge = counts_of(INT64_MAX, INT64_MAX);
    Profile *largest = parse(subtracted(options, counts_of(INT64_MAX, 0), huge));
    assert_int_equal(values(samples(largest).at[0]).at[0], INT64_MAX);
    expect_no_delta(delta(options, counts_of(INT64_MAX - 1, 0), huge), "delta/overflow");
}

static void check_damaged(dice *d)
{
    const story *s = roll_story(d);
    bytes inputs[] = {snapshot_of(d, &s->code, &s->before, false),
                      snapshot_of(d, &s->code, &s->after, false)};
    const proflint_options *to_otlp = converting_to("otlp", (int)roll_between(d, 7, NEWEST_LAYOUT));
    for (size_t i = 0, count = one_in(d, 2) ? 2 : 0; i < count; i++)
        inputs[i] = converted(to_otlp, inputs[i]);
    size_t victim = roll_below(d, 2);
    inputs[victim] = mutate(d, inputs[victim]);

    const proflint_report *report = delta(s->options, inputs[0], inputs[1]);
    assert_null(strstr(rendered(report, PROFLINT_STYLE_TEXT), "a bug in proflint"));
    if (proflint_report_ok(report))
        expect_ok(validate(NULL, output_of(report)));
    else
        expect_refused(report);
}

TEST(damaged_inputs_give_a_sound_delta_or_none)
{
    for_each_seed(200, check_damaged);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_delta_of_pprofs_is_what_happened), CASE(a_delta_of_otlp_is_what_happened),
        CASE(any_pprof_less_itself_is_empty),     CASE(any_otlp_less_itself_is_empty),
        CASE(only_a_result_can_overflow),         CASE(damaged_inputs_give_a_sound_delta_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
