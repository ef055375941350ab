/* Tracing findings to the profiles of an OTLP request, and dividing it, in every layout. */
#include "support/generate.h"
#include "support/otlp_generate.h"
#include "support/otlp_run.h"
#include "support/wrappings.h"

static int layout_in_hand;

static void for_each_layout(size_t seeds, void (*run)(dice *d))
{
    for (layout_in_hand = OLDEST_LAYOUT; layout_in_hand <= NEWEST_LAYOUT; layout_in_hand++)
        for_each_seed(seeds, run);
}

static proflint_options *tracing(void)
{
    proflint_options *options = options_with(PROFLINT_TRACE_PROFILES);
    assert_int_equal(proflint_options_set_layout(options, layout_name(layout_in_hand)),
                     PROFLINT_OK);
    return options;
}

static void free_upload(void *upload)
{
    proflint_upload_free(upload);
}

static proflint_upload *opened(bytes body, bool is_json)
{
    add_context(", layout 1.%d", layout_in_hand);
    proflint_upload *upload = release_with_scope(proflint_upload_new(), free_upload);
    assert_int_equal(proflint_upload_open(upload, tracing(), "/v1development/profiles",
                                          is_json ? "application/json" : "application/x-protobuf",
                                          "", exact_copy(body).data, body.size),
                     PROFLINT_OK);
    return upload;
}

static bytes rebuilt(proflint_upload *upload)
{
    const proflint_request *request = NULL;
    assert_int_equal(proflint_upload_rebuild(upload, &request), PROFLINT_OK);
    return (bytes){request->body, request->size};
}

static bytes without(bytes body, bool is_json, const bool *goes, size_t count)
{
    proflint_upload *upload = opened(body, is_json);
    assert_int_equal(proflint_upload_divide(upload, 0, goes, count), PROFLINT_OK);
    assert_true(same_bytes(rebuilt(upload), body));
    assert_int_equal(proflint_upload_leave_out(upload, 1), PROFLINT_OK);
    return rebuilt(upload);
}

static size_t count_true(const bool *flags, size_t count)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += flags[i];
    return found;
}

/* NULL if the payload has but one profile. */
static bool *roll_some(dice *d, size_t count)
{
    bool *some = NEW(bool, count);
    while (count > 1 && count_true(some, count) % count == 0)
        for (size_t i = 0; i < count; i++)
            some[i] = one_in(d, 2);
    return count > 1 ? some : NULL;
}

static void expect_samples_of(otlp expected, const bool *gone, bytes seen)
{
    otlp_profiles list = profiles_of(expected);
    EACH (i, list)
        if (gone && gone[i])
            clear(list.at[i].profile, SAMPLES);
    otlp left = parse_otlp(layout_in_hand, seen);
    assert_int_equal(profiles_of(left).count,
                     list.count - (gone ? count_true(gone, list.count) : 0));
    meaning wanted = otlp_meaning(expected, STACKS);
    meaning found = otlp_meaning(left, STACKS);
    expect_same_traces(&wanted, &found);
}

static void check_leaving_out(dice *d)
{
    otlp payload = generate_otlp(d, layout_in_hand, one_in(d, 2) ? WITH_UNKNOWN_FIELDS : 0);
    size_t count = profiles_of(payload).count;
    const bool *goes = roll_some(d, count);
    if (!goes)
        return;
    bytes left = without(encode(payload.root), false, goes, count);
    expect_no_findings(validate(tracing(), left));
    expect_samples_of(payload, goes, left);
}

TEST(the_profiles_that_stay_keep_their_meaning)
{
    for_each_layout(12, check_leaving_out);
}

static void check_json(dice *d)
{
    if (layout_in_hand < OLDEST_WRITTEN_LAYOUT)
        return;
    bytes text = converted(converting_to("otlp-json", layout_in_hand),
                           encode(generate_otlp(d, layout_in_hand, WITH_PROFILE_IDS).root));
    const proflint_options *to_binary = converting_to("otlp", layout_in_hand);
    otlp payload = parse_otlp(layout_in_hand, converted(to_binary, text));
    if (one_in(d, 2))
        text = replaced(replaced(text, LITERAL("},{"), LITERAL("} ,\n {")),
                        LITERAL("scopeProfiles"), LITERAL("scope_profiles"));
    size_t count = profiles_of(payload).count;
    const bool *goes = roll_some(d, count);
    if (goes)
        expect_samples_of(payload, goes, converted(to_binary, without(text, true, goes, count)));
}

TEST(so_they_do_in_json)
{
    for_each_layout(12, check_json);
}

TEST(an_order_of_types_goes_with_any_of_its_profiles)
{
    layout_in_hand = NEWEST_LAYOUT;
    Profile *profile = small_profile();
    ValueType *second = PB(Profile_add_sample_type)(profile, scope_arena());
    PB(ValueType_set_type)(second, add_string(profile, "samples"));
    PB(ValueType_set_unit)(second, add_string(profile, "count"));
    PB(Sample_add_value)(add_sample(profile, 1, 5), 1, scope_arena());
    bytes input = converted(converting_to("otlp", NEWEST_LAYOUT), serialize(profile));
    message scope = CHILD(profiles_of(parse_otlp(NEWEST_LAYOUT, input)).at->scope, "scope");
    assert_int_equal(length(scope, "attributes"), 1);
    bytes left = without(input, false, (const bool[]){true, false}, 2);
    scope = CHILD(profiles_of(parse_otlp(NEWEST_LAYOUT, left)).at->scope, "scope");
    assert_int_equal(length(scope, "attributes"), 0);
    end_scope();
}

/* The profiles with an error; NULL if one is the whole request's, or all have one, or none. */
static bool *find_faulty(bytes input, size_t count)
{
    const proflint_report *report = validate(tracing(), input);
    bool *faulty = NEW(bool, count);
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++) {
        if (finding->severity == PROFLINT_ERROR && !finding->profiles)
            return NULL;
        for (size_t k = 0; finding->severity == PROFLINT_ERROR && k < count; k++)
            faulty[k] |= finding->profiles[k];
    }
    return count_true(faulty, count) % count != 0 ? faulty : NULL;
}

static size_t traced_count;

static void check_tracing(dice *d)
{
    faulty_otlp made = generate_faulty_otlp(d, layout_in_hand, 1);
    size_t count = profiles_of(made.expected).count;
    const bool *faulty = find_faulty(made.input, count);
    /* An unknown field might refer to any string, so none can go. */
    if (!faulty || (has_unknown_fields(made.expected.root) &&
                    strcmp(made.faults[0]->rule, "strings/invalid-utf8") == 0))
        return;
    traced_count++;
    bytes left = without(made.input, false, faulty, count);
    expect_ok(validate(tracing(), left));

    for (size_t i = 0; i < count; i++) {
        bool *others = memset(NEW(bool, count), true, count);
        others[i] = false;
        if (faulty[i])
            expect_finding(validate(tracing(), without(made.input, false, others, count)),
                           made.faults[0]->rule);
    }

    proflint_upload *upload = opened(made.input, false);
    assert_int_equal(proflint_upload_divide(upload, 0, faulty, count), PROFLINT_OK);
    proflint_report *report = new_report();
    assert_int_equal(proflint_upload_repair(upload, 1, report, tracing()), PROFLINT_OK);
    assert_true(proflint_report_changed(report));
    expect_ok(validate(tracing(), rebuilt(upload)));
    expect_samples_of(made.expected, NULL, rebuilt(upload));
    expect_samples_of(made.expected, faulty, left);
}

TEST(just_the_faulty_profiles_are_named_and_can_be_left_out_or_mended_apart)
{
    for_each_layout(25, check_tracing);
    assert_true(traced_count > 0);
}

static void check_wire_damage(dice *d)
{
    otlp payload = generate_otlp(d, layout_in_hand, WITH_PROFILE_IDS);
    otlp_profiles list = profiles_of(payload);
    const bool *broken = roll_some(d, list.count);
    if (!broken)
        return;
    /* Field 1 is a message or bytes in every layout, so a number there is kept as unknown. */
    EACH (i, list)
        if (broken[i])
            assert_true(decode_into(list.at[i].outer, LITERAL("\x08\x01")));
    bytes input = encode(payload.root);
    const bool *named = proflint_report_finding(validate(tracing(), input), 0)->profiles;
    assert_non_null(named);
    assert_memory_equal(named, broken, list.count);
    bytes left = without(input, false, broken, list.count);
    expect_no_findings(validate(tracing(), left));
    expect_samples_of(payload, broken, left);
}

TEST(damage_to_the_wire_is_traced_too)
{
    for_each_layout(6, check_wire_damage);
}

/* Pyroscope reads only the newest layout, so its limits are judged after a conversion. */
static void check_converted(dice *d)
{
    otlp payload = generate_otlp(d, layout_in_hand, WITH_PROFILE_IDS);
    otlp_profiles list = profiles_of(payload);
    const bool *late = roll_some(d, list.count);
    if (!late)
        return;
    const int64_t now = INT64_C(1000000000000000000);
    EACH (i, list) {
        clear(list.at[i].profile, "time_unix_nano|time_nanos");
        add_number(list.at[i].profile, "time_unix_nano|time_nanos", late[i] ? now + now / 2 : now);
        EACH_OF (k, list.at[i].profile, SAMPLES)
            if (is_set(child_at(list.at[i].profile, SAMPLES, k), VALUES))
                clear(child_at(list.at[i].profile, SAMPLES, k), TIMESTAMPS);
    }
    proflint_options *options = tracing();
    assert_int_equal(proflint_options_add_targets(options, "pyroscope"), PROFLINT_OK);
    assert_int_equal(proflint_options_set_now(options, now), PROFLINT_OK);
    const proflint_finding *finding =
        find_finding(repair(options, encode(payload.root)), "pyroscope/time-window");
    if (!finding)
        return;
    traced_count += layout_in_hand < FIRST_WITH_BLANK_ROWS;
    assert_non_null(finding->profiles);
    assert_memory_equal(finding->profiles, late, list.count);
}

TEST(and_so_is_what_shows_only_in_a_newer_layout)
{
    traced_count = 0;
    for_each_layout(8, check_converted);
    assert_true(traced_count > 0);
}

static void check_mutant(dice *d)
{
    bytes input = encode(generate_otlp(d, layout_in_hand, 0).root);
    bool is_json = layout_in_hand >= OLDEST_WRITTEN_LAYOUT && one_in(d, 2);
    if (is_json)
        input = converted(converting_to("otlp-json", layout_in_hand), input);
    proflint_upload *upload = opened(mutate(d, input), is_json);
    proflint_report *report = new_report();
    assert_int_equal(proflint_upload_validate(upload, 0, report, tracing()), PROFLINT_OK);
    size_t count = proflint_report_profile_count(report);
    const bool *moves = roll_some(d, count);
    if (proflint_upload_divide(upload, 0, moves, count) != PROFLINT_OK)
        return;
    assert_int_equal(proflint_upload_validate(upload, 1, report, tracing()), PROFLINT_OK);
    assert_int_equal(proflint_report_profile_count(report), count_true(moves, count));
    assert_int_equal(proflint_upload_repair(upload, 1, report, tracing()), PROFLINT_OK);
    const proflint_request *request = NULL;
    if (proflint_upload_rebuild(upload, &request) == PROFLINT_OK)
        assert_int_equal(proflint_report_profile_count(
                             validate(tracing(), (bytes){request->body, request->size})),
                         count);
}

TEST(no_profile_of_a_damaged_request_gets_lost)
{
    for_each_layout(30, check_mutant);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_profiles_that_stay_keep_their_meaning),
        CASE(so_they_do_in_json),
        CASE(an_order_of_types_goes_with_any_of_its_profiles),
        CASE(just_the_faulty_profiles_are_named_and_can_be_left_out_or_mended_apart),
        CASE(damage_to_the_wire_is_traced_too),
        CASE(and_so_is_what_shows_only_in_a_newer_layout),
        CASE(no_profile_of_a_damaged_request_gets_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
