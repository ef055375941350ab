/* --drop-label and --annotate, in pprof and in each OTLP layout. */
#include "support/generate.h"
#include "support/otlp_generate.h"
#include "support/otlp_run.h"

static bool mentions(bytes payload, const char *text)
{
    size_t size = strlen(text);
    for (size_t at = 0; at + size <= payload.size; at++)
        if (memcmp(payload.data + at, text, size) == 0)
            return true;
    return false;
}

static proflint_options *dropping_users(void)
{
    proflint_options *options = new_options();
    proflint_options_set_max_loss(options, 0);
    assert_int_equal(proflint_options_drop_label(options, "customer"), PROFLINT_OK);
    return options;
}

static void add_user(Profile *profile, Sample *sample, int64_t key, const char *name)
{
    Label *label = PB(Sample_add_label)(sample, scope_arena());
    PB(Label_set_key)(label, key);
    PB(Label_set_str)(label, add_string(profile, name));
}

static void expect_no_users(const proflint_report *report, const proflint_options *options)
{
    assert_non_null(find_fix(report, "label/dropped"));
    assert_false(mentions(gunzip(output_of(report)), "secret-"));
    assert_false(mentions(gunzip(output_of(report)), "customer"));
    assert_false(mentions(bytes_of(rendered(report, PROFLINT_STYLE_JSON)), "secret-"));
    const proflint_report *again = repair(options, output_of(report));
    assert_false(proflint_report_changed(again));
    assert_string_equal(expect_finding(again, "label/dropped")->message,
                        "no sample has the label \"customer\"");
}

static void check_pprof(dice *d)
{
    Profile *profile = parse(generate_payload(d));
    if (samples(profile).count == 0)
        return;
    meaning expected = meaning_of(parse(serialize(profile)), STACKS);
    int64_t key = add_string(profile, "customer");
    for (size_t i = 0; i < samples(profile).count; i++)
        if (i == 0 || one_in(d, 2))
            add_user(profile, samples(profile).at[i], key,
                     text_of("secret-%d", (int)roll_below(d, 4)));
    proflint_options *options = dropping_users();
    const proflint_report *report = repair(options, serialize(profile));
    meaning seen = meaning_of(expect_repaired(report, options), STACKS);
    expect_same_meaning(&expected, &seen);
    expect_no_users(report, options);
}

TEST(a_pprof_loses_just_the_label)
{
    for_each_seed(40, check_pprof);
}

TEST(samples_merge_as_far_as_their_sums_fit)
{
    static const int64_t amounts[] = {INT64_MAX - 5, 5, 1, 2};
    Profile *profile = small_profile();
    int64_t key = add_string(profile, "customer");
    for (int i = 0; i < 4; i++)
        add_user(profile, add_sample(profile, 1, amounts[i]), key, text_of("secret-%d", i));
    Profile *output = parse(output_of(repair(dropping_users(), serialize(profile))));
    assert_int_equal(samples(output).count, 2);
    assert_int_equal(values(samples(output).at[0]).at[0], INT64_MAX);
    assert_int_equal(values(samples(output).at[1]).at[0], 3);
}

static bytes expect_two_comments_gone(bytes input)
{
    const proflint_report *report = repair(dropping_users(), input);
    expect_no_findings(report);
    expect_no_users(report, dropping_users());
    assert_non_null(strstr(find_fix(report, "label/dropped")->message,
                           "comments removed for quoting a value: 2"));
    return output_of(report);
}

TEST(a_comment_that_quotes_a_value_goes)
{
    static const char *const lines[] = {"secret-1", "planning annual", "for (secret-1), today",
                                        "proflint fixed ann"};
    Profile *profile = small_profile();
    int64_t key = add_string(profile, "customer");
    add_user(profile, add_sample(profile, 1, 5), key, "secret-1");
    add_user(profile, add_sample(profile, 1, 6), key, "ann");
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        PB(Profile_add_comment)(profile, add_string(profile, lines[i]), scope_arena());
    bytes input = serialize(profile);

    Profile *output = parse(expect_two_comments_gone(input));
    assert_int_equal(comments(output).count, 2);
    assert_string_equal(string_at(output, comments(output).at[0]), lines[1]);
    assert_string_equal(string_at(output, comments(output).at[1]), lines[3]);
    for (int layout = OLDEST_WRITTEN_LAYOUT; layout <= NEWEST_LAYOUT; layout++) {
        add_context(" 1.%d", layout);
        bytes purged = expect_two_comments_gone(converted(converting_to("otlp", layout), input));
        output = parse(converted(converting_to("pprof", 0), purged));
        assert_int_equal(comments(output).count, 2);
        assert_string_equal(string_at(output, comments(output).at[0]), lines[1]);
    }

    /* With an unknown field, strings are emptied where they are. */
    bytes unknown = join(input, LITERAL("\xf8\x07\x01"));
    assert_false(mentions(output_of(repair(dropping_users(), unknown)), "secret-"));
}

TEST(a_comment_too_costly_to_search_goes)
{
    enum {
        SIZE = 1 << 16,
    };
    char *dashes = memset(text_of("%*s", SIZE, ""), '-', SIZE);
    Profile *profile = small_profile();
    add_user(profile, add_sample(profile, 1, 5), add_string(profile, "customer"),
             text_of("%.*s+", SIZE / 2, dashes));
    PB(Profile_add_comment)(profile, add_string(profile, dashes), scope_arena());
    Profile *output = parse(output_of(repair(dropping_users(), serialize(profile))));
    assert_int_equal(comments(output).count, 0);
}

static void add_otlp_user(otlp payload, otlp_profile p, message sample, const char *name)
{
    add_number(sample, ATTRIBUTES, (int64_t)length(p.tables, "attribute_table"));
    message attribute = add_child(p.tables, "attribute_table");
    add_bytes(add_child(attribute, "value"), "string_value", bytes_of(name));
    if (payload.layout < FIRST_WITH_BLANK_ROWS) {
        add_bytes(attribute, "key", bytes_of("customer"));
        return;
    }
    add_number(attribute, "key_strindex", (int64_t)length(p.tables, "string_table"));
    add_bytes(p.tables, "string_table", bytes_of("customer"));
}

static size_t count_timestamps(otlp payload)
{
    size_t count = 0;
    otlp_profiles all = profiles_of(payload);
    for (size_t i = 0; i < all.count; i++)
        for (size_t k = 0; k < length(all.at[i].profile, SAMPLES); k++)
            count += length(child_at(all.at[i].profile, SAMPLES, k), TIMESTAMPS);
    return count;
}

static void check_otlp(dice *d)
{
    int layout = (int)roll_between(d, OLDEST_LAYOUT, NEWEST_LAYOUT);
    add_context(", layout 1.%d", layout);
    otlp payload = generate_otlp(d, layout, WITH_PROFILE_IDS);
    meaning expected = otlp_meaning(payload, STACKS);
    otlp_profiles all = profiles_of(payload);
    for (size_t i = 0; i < all.count; i++)
        for (size_t k = 0; k < length(all.at[i].profile, SAMPLES); k++)
            add_otlp_user(payload, all.at[i], child_at(all.at[i].profile, SAMPLES, k),
                          text_of("secret-%zu", k));

    proflint_options *options = dropping_users();
    proflint_options_set_layout(options, layout_name(layout));
    const proflint_report *report = repair(options, encode(payload.root));
    expect_no_findings(report);
    otlp output = parse_otlp(layout, output_of(report));
    assert_null(why_otlp_is_broken(output));
    meaning seen = otlp_meaning(output, STACKS);
    expect_same_traces(&expected, &seen);
    assert_int_equal(count_timestamps(output), count_timestamps(payload));
    expect_no_users(report, options);
}

TEST(otlp_loses_just_the_attribute)
{
    for_each_seed(80, check_otlp);
}

static void expect_comments(bytes pprof)
{
    Profile *profile = parse(pprof);
    assert_int_equal(comments(profile).count, 2);
    assert_string_equal(string_at(profile, comments(profile).at[0]), "from the producer");
    assert_non_null(strstr(string_at(profile, comments(profile).at[1]),
                           "proflint fixed index/dangling-location (safe, 2 times): "));
}

TEST(fixes_follow_the_producers_comments_in_every_layout)
{
    Profile *profile = small_profile();
    PB(Profile_add_comment)(profile, add_string(profile, "from the producer"), scope_arena());
    add_sample(profile, 1, 5);
    proflint_options *options = options_with(PROFLINT_ANNOTATE);
    assert_false(proflint_report_changed(repair(options, serialize(profile))));

    add_sample(profile, 70, 6);
    add_sample(profile, 90, 7);
    const proflint_report *report = repair(options, serialize(profile));
    expect_repaired(report, options);
    expect_comments(output_of(report));
    for (int layout = OLDEST_WRITTEN_LAYOUT; layout <= NEWEST_LAYOUT; layout++) {
        proflint_options *there = converting_to("otlp", layout);
        proflint_options_set_switch(there, PROFLINT_ANNOTATE, true);
        expect_comments(converted(converting_to("pprof", 0), converted(there, serialize(profile))));
    }
}

static void check_annotated_otlp(dice *d)
{
    int layout = (int)roll_between(d, OLDEST_LAYOUT, NEWEST_LAYOUT);
    add_context(", layout 1.%d", layout);
    bytes input = generate_faulty_otlp(d, layout, 2).input;
    proflint_options *options = options_with(PROFLINT_ANNOTATE);
    proflint_options_set_layout(options, layout_name(layout));
    const proflint_report *report = repair(options, input);
    bytes output = expect_mended(report, options);
    assert_null(why_otlp_is_broken(parse_otlp(layout, output)));
    for (size_t i = 0; proflint_report_fix(report, i); i++)
        assert_true(mentions(output, proflint_report_fix(report, i)->rule));
    assert_true(same_bytes(output, output_of(repair(options, input))));
}

TEST(annotated_otlp_names_every_fix)
{
    for_each_seed(60, check_annotated_otlp);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(a_pprof_loses_just_the_label),
                                       CASE(samples_merge_as_far_as_their_sums_fit),
                                       CASE(a_comment_that_quotes_a_value_goes),
                                       CASE(a_comment_too_costly_to_search_goes),
                                       CASE(otlp_loses_just_the_attribute),
                                       CASE(fixes_follow_the_producers_comments_in_every_layout),
                                       CASE(annotated_otlp_names_every_fix)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
