/* Generated OTLP of every layout, repaired for Parca, the Collector and profcheck at once. */
#include "support/backends.h"

#include "support/otlp_generate.h"

static int layout_in_hand;
static size_t folded_count;

static void for_each_layout(size_t seeds, void (*run)(dice *d))
{
    for (layout_in_hand = OLDEST_LAYOUT; layout_in_hand <= NEWEST_LAYOUT; layout_in_hand++)
        for_each_seed(seeds, run);
}

/* The generator uses the same keys at every level, and of those Parca would keep only one. */
static void keep_levels_apart(otlp_profile p)
{
    clear(p.resource, "resource");
    if (is_set(p.scope, "scope"))
        clear(CHILD(p.scope, "scope"), "attributes");
    clear(p.outer, ATTRIBUTES);
}

static void put_timestamp_at_end(otlp_profile p)
{
    message sample = CHILD(p.profile, SAMPLES);
    int64_t time = NUMBER(p.profile, "time_unix_nano|time_nanos");
    if (is_set(sample, TIMESTAMPS) && time != 0)
        replace_number(sample, TIMESTAMPS, 0,
                       time + NUMBER(p.profile, "duration_nano|duration_nanos"));
}

/* What is legal, or nearly, and one of the three refuses. */
static void add_quirks(dice *d, otlp_profile p)
{
    if (one_in(d, 3))
        clear(p.scope, "scope");
    if (one_in(d, 3))
        clear(p.profile, "period_type");
    if (one_in(d, 6))
        add_number(p.profile, "period", -1);
    if (one_in(d, 3))
        put_timestamp_at_end(p);
    if (one_in(d, 4))
        add_child(p.resource, "scope_profiles");
    if (one_in(d, 4))
        add_child(p.tables, "link_table");
    if (one_in(d, 4))
        add_bytes(add_child(p.tables, "link_table"), "span_id", LITERAL("eight id"));
    if (one_in(d, 4))
        add_number(add_child(p.tables, FUNCTION_TABLE), "start_line", -1);
}

/* Returns the repair's report. From layout 1.8 a total cannot keep several timestamps, so an
 * earlier profile may come out in two shapes, and need --lossy to get one. */
static const proflint_report *expect_made_acceptable(bytes input, otlp meant)
{
    proflint_options *options = sent_to(new_options(), BACKENDS);
    proflint_options *told = sent_to(new_options(), BACKENDS);
    assert_int_equal(proflint_options_set_layout(told, layout_name(meant.layout)), PROFLINT_OK);
    const proflint_report *report = repair(told, input);
    const char *refusal = proflint_report_refusal(report);
    if (refusal && meant.layout < FIRST_WITH_BLANK_ROWS) {
        assert_string_equal(refusal, "once converted, sample/mixed-shapes needs --lossy");
        assert_int_equal(proflint_options_set_switch(told, PROFLINT_LOSSY, true), PROFLINT_OK);
        report = repair(told, input);
    }
    otlp written = parse_otlp(NEWEST_LAYOUT, expect_mended(report, options));
    const char *reason = why_otlp_is_broken(written);
    reason = reason ? reason : why_backends_refuse(written);
    EXPECT(!reason, "the output would be refused: %s", reason);

    meaning expected = otlp_meaning(meant, NAMES);
    meaning seen = otlp_meaning(written, NAMES);
    expect_same_traces(&expected, &seen);
    expect_totals(report, &expected);
    return report;
}

static void check_quirks(dice *d)
{
    add_context(", layout 1.%d", layout_in_hand);
    otlp payload = generate_otlp(d, layout_in_hand, 0);
    otlp_profiles list = profiles_of(payload);
    EACH (i, list) {
        keep_levels_apart(list.at[i]);
        add_quirks(d, list.at[i]);
    }
    const proflint_report *report = expect_made_acceptable(encode(payload.root), payload);
    expect_all_accept(report);
    expect_all_accept(validate(sent_to(new_options(), BACKENDS), output_of(report)));
}

TEST(quirks_are_mended_with_meaning_and_totals_kept)
{
    for_each_layout(15, check_quirks);
}

static void check_faults(dice *d)
{
    add_context(", layout 1.%d", layout_in_hand);
    faulty_otlp faulty = generate_faulty_otlp(d, layout_in_hand, 3);
    const proflint_report *report = expect_made_acceptable(faulty.input, faulty.expected);
    assert_int_equal(judgement_of(report, "profcheck")->verdict, PROFLINT_VERDICT_ACCEPTED);
    assert_int_not_equal(judgement_of(report, "otel")->verdict, PROFLINT_VERDICT_REJECTED);
    const proflint_judgement *parca = judgement_of(report, "parca");
    EXPECT(parca->verdict == PROFLINT_VERDICT_ACCEPTED ||
               (parca->verdict == PROFLINT_VERDICT_LOSSY &&
                find_finding(report, "parca/shadowed-key")),
           "Parca minds %s", parca->reason);
}

TEST(planted_faults_are_mended_for_all_three)
{
    for_each_layout(10, check_faults);
}

/* The attributes that Parca needs inline are the same attributes. */
static void check_attributes(dice *d)
{
    otlp payload = generate_otlp(d, NEWEST_LAYOUT, 0);
    const proflint_report *report = expect_made_acceptable(encode(payload.root), payload);
    message tables = CHILD(payload.root, "dictionary");
    for (size_t i = 1; i < length(tables, "attribute_table"); i++) {
        message attribute = child_at(tables, "attribute_table", i);
        if (encode(CHILD(attribute, "value")).size == 0)
            add_bytes(add_child(attribute, "value"), "string_value", LITERAL(""));
    }
    meaning expected = otlp_meaning(payload, STACKS);
    meaning seen = otlp_meaning(parse_otlp(NEWEST_LAYOUT, output_of(report)), STACKS);
    expect_same_traces(&expected, &seen);
}

TEST(samples_keep_their_attributes_and_links)
{
    for_each_seed(30, check_attributes);
}

/* Samples fold only into their like, and never lose their root. */
static void make_foldable(otlp_profile p)
{
    EACH_OF (i, p.profile, SAMPLES) {
        message sample = child_at(p.profile, SAMPLES, i);
        clear(sample, ATTRIBUTES);
        clear(sample, LINK);
        /* Past 2^53, a loss of nearly all can round to more than --max-loss 100. */
        EACH_OF (j, sample, VALUES)
            replace_number(sample, VALUES, j, number_at(sample, VALUES, j) % 1000000);
    }
    for (size_t i = 1; i < length(p.tables, "stack_table"); i++)
        add_number(child_at(p.tables, "stack_table", i), "location_indices", 1);
}

static void check_size(dice *d)
{
    otlp payload = generate_otlp(d, NEWEST_LAYOUT, one_in(d, 4) ? WITH_UNKNOWN_FIELDS : 0);
    otlp_profiles list = profiles_of(payload);
    EACH (i, list)
        make_foldable(list.at[i]);
    bytes input = encode(payload.root);
    size_t limit = input.size * roll_between(d, 50, 99) / 100;
    proflint_options *options = sent_to(options_with(PROFLINT_LOSSY), "otel");
    assert_int_equal(proflint_options_set_layout(options, "1.10"), PROFLINT_OK);
    assert_int_equal(proflint_options_set_max_loss(options, 100), PROFLINT_OK);
    assert_int_equal(proflint_options_set_target_limit(options, "otel.body-bytes", limit),
                     PROFLINT_OK);
    const proflint_report *report = repair(options, input);
    const char *refusal = proflint_report_refusal(report);
    if (refusal) {
        EXPECT(strstr(refusal, "otel/size-limit has no fix"), "it is refused: %s", refusal);
        return;
    }
    bytes output = expect_mended(report, options);
    assert_in_range(output.size, 1, limit);
    meaning before = otlp_meaning(payload, NAMES);
    meaning after = otlp_meaning(parse_otlp(NEWEST_LAYOUT, output), NAMES);
    assert_string_equal(totals_text(&before), totals_text(&after));
    if (find_fix(report, "otel/size-limit")->fix == PROFLINT_FIX_LOSSY)
        folded_count++;
    else if (!proflint_report_fix(report, 1))
        expect_same_traces(&before, &after);
}

TEST(a_request_is_brought_under_a_limit_with_its_totals_kept)
{
    for_each_seed(100, check_size);
    assert_true(folded_count > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(quirks_are_mended_with_meaning_and_totals_kept),
        CASE(planted_faults_are_mended_for_all_three),
        CASE(samples_keep_their_attributes_and_links),
        CASE(a_request_is_brought_under_a_limit_with_its_totals_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
