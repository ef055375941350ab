/* Generated OTLP in every layout: healthy, with planted faults, and damaged. */
#include "support/otlp_generate.h"
#include "support/otlp_run.h"

static int layout_in_hand;
static bool was_planted[64];

static void for_each_layout(size_t seeds, void (*run)(dice *d))
{
    for (layout_in_hand = OLDEST_LAYOUT; layout_in_hand <= NEWEST_LAYOUT; layout_in_hand++)
        for_each_seed(seeds, run);
}

static int take_layout(void)
{
    add_context(", layout 1.%d", layout_in_hand);
    return layout_in_hand;
}

static otlp generate(dice *d)
{
    return generate_otlp(d, take_layout(), one_in(d, 2) ? WITH_UNKNOWN_FIELDS : 0);
}

static void check_healthy(dice *d)
{
    otlp payload = generate(d);
    assert_null(why_otlp_is_broken(payload));
    bytes input = encode(payload.root);
    const proflint_report *verdict = validate(NULL, input);
    expect_no_findings(verdict);
    expect_layout(verdict, payload.layout, input);
    expect_ok(validate(options_with(PROFLINT_NOTES), input));

    otlp_profiles list = profiles_of(payload);
    size_t sample_count = 0;
    EACH (i, list)
        sample_count += length(list.at[i].profile, SAMPLES);
    assert_int_equal(proflint_report_record_count(verdict), 1);
    assert_int_equal(proflint_report_profile_count(verdict), list.count);
    assert_int_equal(proflint_report_sample_count(verdict), sample_count);

    const proflint_report *report = repair(NULL, input);
    expect_ok(report);
    assert_false(proflint_report_changed(report));
    assert_true(same_bytes(output_of(report), input));
    meaning said = otlp_meaning(payload, NAMES);
    expect_totals(report, &said);

    proflint_options *told = new_options();
    assert_int_equal(proflint_options_set_layout(told, layout_name(payload.layout)), PROFLINT_OK);
    bool is_guess = true;
    assert_string_equal(proflint_report_layout(validate(told, input), &is_guess),
                        layout_name(payload.layout));
    assert_false(is_guess);
}

TEST(healthy_payloads_are_recognised_and_come_out_byte_for_byte)
{
    for_each_layout(25, check_healthy);
}

static void expect_pprof_of(const meaning *said, const char *type, bytes input)
{
    proflint_options *options = converting_to("pprof", 0);
    if (type)
        assert_int_equal(proflint_options_set_value(options, type), PROFLINT_OK);
    meaning columns = meaning_of(parse_conforming(converted(options, input)), STACKS);
    meaning all = by_type(&columns);
    meaning expected = stacks_of(said, type);
    meaning seen = stacks_of(&all, NULL);
    expect_same_traces(&expected, &seen);
}

static void check_to_pprof(dice *d)
{
    static const char *const names[] = {"cpu/nanoseconds", "samples/count", "allocated/bytes"};
    otlp payload = generate(d);
    bytes input = encode(payload.root);
    meaning said = otlp_meaning(payload, STACKS);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (stacks_of(&said, names[i]).trace_count > 0)
            expect_pprof_of(&said, names[i], input);
    if (profiles_of(payload).count == 1)
        expect_pprof_of(&said, NULL, input);
    else
        expect_refused(convert(NULL, input));
}

TEST(conversion_to_pprof_keeps_stacks_and_totals)
{
    for_each_layout(15, check_to_pprof);
}

static void check_to_otlp(dice *d)
{
    otlp payload = generate(d);
    bytes input = encode(payload.root);
    meaning expected = otlp_meaning(payload, STACKS);
    for (int layout = OLDEST_WRITTEN_LAYOUT; layout <= NEWEST_LAYOUT; layout++) {
        /* Unknown fields go only with a change of layout. */
        if (layout == payload.layout && has_unknown_fields(payload.root))
            continue;
        add_context(", to 1.%d", layout);
        bytes output = converted(converting_to("otlp", layout), input);
        meaning seen = otlp_meaning(expect_written(layout, output), STACKS);
        expect_same_traces(&expected, &seen);
    }
}

TEST(conversion_between_layouts_keeps_stacks_attributes_and_links)
{
    for_each_layout(10, check_to_otlp);
}

static void check_repair(const proflint_options *options, bytes input, otlp expected)
{
    const proflint_report *report = repair(options, input);
    bytes output = expect_mended(report, options);
    expect_layout(validate(NULL, output), expected.layout, output);
    otlp mended = parse_otlp(expected.layout, output);
    const char *fault = why_otlp_is_broken(mended);
    EXPECT(!fault, "the output does not conform: %s", fault);

    meaning wanted = otlp_meaning(expected, EVERYTHING);
    meaning seen = otlp_meaning(mended, EVERYTHING);
    expect_same_meaning(&wanted, &seen);
    meaning totals = otlp_meaning(expected, NAMES);
    expect_totals(report, &totals);
}

static void check_compacted(dice *d)
{
    otlp payload = generate(d);
    check_repair(options_with(PROFLINT_COMPACT), encode(payload.root), payload);
}

TEST(compacting_keeps_meaning)
{
    for_each_layout(10, check_compacted);
}

static void check_faults(dice *d)
{
    faulty_otlp made = generate_faulty_otlp(d, take_layout(), COUNT_OF(made.faults));
    const proflint_report *verdict = validate(NULL, made.input);
    assert_false(proflint_report_ok(verdict));
    for (size_t i = 0; i < made.fault_count; i++) {
        assert_int_equal(expect_finding(verdict, made.faults[i]->rule)->severity, PROFLINT_ERROR);
        was_planted[made.faults[i] - otlp_faults] = true;
    }

    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(verdict, i)); i++) {
        bool is_planted = false;
        for (size_t j = 0; j < made.fault_count; j++)
            is_planted |= strcmp(finding->rule, made.faults[j]->rule) == 0;
        EXPECT(is_planted, "%s is an echo:\n%s", finding->rule,
               rendered(verdict, PROFLINT_STYLE_TEXT));
    }

    check_repair(NULL, made.input, made.expected);
    add_context(", compacted");
    check_repair(options_with(PROFLINT_COMPACT), made.input, made.expected);
}

TEST(planted_faults_are_found_and_mended)
{
    assert_true(otlp_fault_count <= COUNT_OF(was_planted));
    for_each_layout(40, check_faults);
    for (size_t i = 0; i < otlp_fault_count; i++)
        EXPECT(was_planted[i], "no seed plants %s", otlp_faults[i].name);
}

static void check_lone_payload(dice *d)
{
    otlp payload = generate_otlp(d, take_layout(), WITH_PROFILE_IDS);
    message outer = profiles_of(payload).at[0].outer;
    add_bytes(outer, "original_payload", LITERAL("\x80\x80 of no known format \x80"));
    clear(outer, "original_payload_format");
    expect_only(validate(NULL, encode(payload.root)), "otlp/payload-unpaired");
}

TEST(a_payload_needs_its_format_in_every_layout)
{
    for_each_layout(2, check_lone_payload);
}

static void check_short_id(dice *d)
{
    otlp payload = generate_otlp(d, take_layout(), WITH_PROFILE_IDS);
    otlp_profile p = profiles_of(payload).at[0];
    size_t link = (size_t)NUMBER(CHILD(p.profile, SAMPLES), LINK);
    add_bytes(child_at(p.tables, "link_table", link), "span_id", LITERAL("\1\2\3"));
    bytes input = encode(payload.root);
    assert_int_equal(expect_only(validate(NULL, input), "otlp/bad-id")->fix, PROFLINT_FIX_LOSSY);
    expect_refused(repair(NULL, input));

    proflint_options *options = options_with(PROFLINT_LOSSY);
    proflint_options_set_max_loss(options, 100);
    bytes output = expect_mended(repair(options, input), options);
    meaning expected = otlp_meaning(payload, NAMES);
    meaning seen = otlp_meaning(parse_otlp(payload.layout, output), NAMES);
    expect_same_traces(&expected, &seen);
}

TEST(an_id_that_is_not_hex_goes_only_with_lossy)
{
    for_each_layout(2, check_short_id);
}

static void check_any_bytes(dice *d, bytes input)
{
    proflint_options *options = new_options();
    proflint_options_set_switch(options, PROFLINT_LOSSY, one_in(d, 2));
    proflint_options_set_switch(options, PROFLINT_COMPACT, one_in(d, 3));
    proflint_options_set_switch(options, PROFLINT_NOTES, one_in(d, 3));
    proflint_options_set_max_loss(options, 100);
    const proflint_report *verdict = validate(options, input);
    const proflint_report *report = repair(options, input);
    if (proflint_report_ok(report) || proflint_report_ok(verdict))
        expect_mended(report, options);
    else
        expect_refused(report);

    static const char *const formats[] = {"pprof", "otlp", "otlp-json"};
    report = convert(converting_to(PICK(d, formats), 0), input);
    if (proflint_report_ok(report))
        expect_ok(validate(NULL, output_of(report)));
    else
        expect_refused(report);
}

static void check_damage(dice *d)
{
    bytes original =
        one_in(d, 2) ? encode(generate(d).root) : generate_faulty_otlp(d, take_layout(), 2).input;
    if (one_in(d, 5))
        original = converted(converting_to("otlp-json", 0), original);
    for (int i = 0; i < 8; i++) {
        bytes input = mutate(d, original);
        while (one_in(d, 2))
            input = mutate(d, input);
        check_any_bytes(d, input);
    }
    for (int i = 0; i < 4; i++)
        check_any_bytes(d, slice(original, 0, roll_below(d, original.size)));
}

TEST(mutated_and_cut_payloads_are_repaired_or_refused)
{
    for_each_layout(25, check_damage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(healthy_payloads_are_recognised_and_come_out_byte_for_byte),
        CASE(conversion_to_pprof_keeps_stacks_and_totals),
        CASE(conversion_between_layouts_keeps_stacks_attributes_and_links),
        CASE(compacting_keeps_meaning),
        CASE(planted_faults_are_found_and_mended),
        CASE(a_payload_needs_its_format_in_every_layout),
        CASE(an_id_that_is_not_hex_goes_only_with_lossy),
        CASE(mutated_and_cut_payloads_are_repaired_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
