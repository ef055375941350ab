/* The modes on every route, batches, and the treatments of services. */
#include "support/judging.h"

typedef struct entry {
    const char *service;
    health state;
} entry;

#define BATCH(route, ...) \
    batch_of(route, (const entry[]){__VA_ARGS__}, sizeof((entry[]){__VA_ARGS__}) / sizeof(entry))

static void add_resource(otlp request, message tables, entry one)
{
    message group = add_child(request.root, "resource_profiles");
    message pair = add_child(add_child(group, "resource"), "attributes");
    add_bytes(pair, "key", LITERAL("service.name"));
    add_bytes(add_child(pair, "value"), "string_value", bytes_of(one.service));
    message profile = add_child(add_child(group, "scope_profiles"), "profiles");
    message type = add_child(profile, "sample_type");
    add_number(type, "type_strindex", 1);
    add_number(type, "unit_strindex", 2);
    add_number(profile, "time_unix_nano", INT64_C(1700000000000000000));
    add_number(profile, "duration_nano", 1000000000);

    message sample = add_child(profile, "samples");
    add_number(sample, "stack_index", (int64_t)length(tables, "stack_table"));
    add_number(add_child(tables, "stack_table"), "location_indices",
               one.state == MENDABLE ? 99 : 1);
    add_number(sample, "values", 1000);
    for (int i = 0; one.state == HOPELESS && i < 3; i++) {
        add_number(sample, TIMESTAMPS, INT64_C(1700000000000000000) + i);
        if (i == 0)
            add_number(sample, "values", 7);
    }
}

static bytes export_of(const entry *entries, size_t count)
{
    static const char *const lists[] = {"mapping_table", "location_table",  "function_table",
                                        "link_table",    "attribute_table", "stack_table"};
    static const char *const texts[] = {"", "cpu", "nanoseconds", "main"};
    otlp request = new_otlp(NEWEST_LAYOUT);
    message tables = add_child(request.root, "dictionary");
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        add_child(tables, lists[i]);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        add_bytes(tables, "string_table", bytes_of(texts[i]));
    add_number(add_child(tables, "function_table"), "name_strindex", 3);
    add_number(add_child(add_child(tables, "location_table"), "lines"), "function_index", 1);
    for (size_t i = 0; i < count; i++)
        add_resource(request, tables, entries[i]);
    return encode(request.root);
}

static upload batch_of(proflint_route route, const entry *entries, size_t count)
{
    if (route == PROFLINT_ROUTE_INGEST)
        return ingest_of(INGEST, pprof_that_is(entries->state));
    if (route == PROFLINT_ROUTE_OTLP)
        return request_of(EXPORT, "application/x-protobuf", export_of(entries, count));
    builder body = {0};
    for (size_t i = 0; i < count; i++)
        put(&body, series_of(route == PROFLINT_ROUTE_PUSH, entries[i].service, entries[i].state));
    return route == PROFLINT_ROUTE_PUSH
               ? request_of(PUSH, "application/proto", built(&body))
               : request_of(WRITE_RAW, "application/grpc", grpc_frame(built(&body)));
}

/* "SERVICE RULE", with a + before each that was fixed, in order and with commas between. */
static const char *errors_of(const decision *made)
{
    const char *list = "";
    for (const remark *one = made->remarks; one < made->remarks + made->remark_count; one++)
        if (one->severity == PROFLINT_ERROR)
            list = text_of("%s%s%s%s %s", list, *list ? ", " : "", one->is_fixed ? "+" : "",
                           one->service, one->rule);
    return list;
}

static const char *errors_forwarded(const decision *made)
{
    return errors_of(decided(judge_with(""), made->rewritten));
}

static bool forwards(const decision *made, const char *text)
{
    return memmem(made->rewritten.body.data, made->rewritten.body.size, text, strlen(text));
}

TEST(each_mode_on_each_route)
{
    static const char *const modes[] = {"observe", "repair", "enforce", "reject"};
    static const outcome expected[][3] = {
        {OUTCOME_HEALTHY, OUTCOME_FAULTY, OUTCOME_FAULTY},
        {OUTCOME_HEALTHY, OUTCOME_MENDED, OUTCOME_FAULTY},
        {OUTCOME_HEALTHY, OUTCOME_MENDED, OUTCOME_REFUSED},
        {OUTCOME_HEALTHY, OUTCOME_REFUSED, OUTCOME_REFUSED},
    };
    static const char *const rules[] = {"", "shop index/dangling-location",
                                        "shop sample/value-count"};
    for (size_t i = 0; i < COUNT_OF(modes) * 4 * 3; i++, end_scope()) {
        size_t mode = i / 12;
        proflint_route route = (proflint_route)(1 + i / 3 % 4);
        health given = (health)(i % 3);
        add_context("%s, %s, %s", modes[mode], proflint_route_name(route), rules[given]);
        const decision *made = decided(judge_with(text_of("'mode': '%s'", modes[mode])),
                                       BATCH(route, {"shop", given}));
        assert_int_equal(made->outcome, expected[mode][given]);
        assert_string_equal(made->service, "shop");
        bool is_mended = made->outcome == OUTCOME_MENDED;
        assert_string_equal(errors_of(made), text_of("%s%s", is_mended ? "+" : "", rules[given]));
        assert_int_equal(made->refused_count, made->outcome == OUTCOME_REFUSED);
        assert_int_equal(*made->reason != '\0', made->outcome == OUTCOME_REFUSED);
        if (is_mended)
            assert_string_equal(errors_forwarded(made), "");
    }
}

TEST(a_reason_says_what_would_help)
{
    upload hopeless = ingest_of(INGEST, pprof_that_is(HOPELESS));
    assert_string_equal(decided(judge_with("'mode': 'enforce'"), hopeless)->reason,
                        "the upload was refused: sample/value-count: expected 1 value, found 2 "
                        "(the fix needs --lossy)");
    assert_int_equal(decided(judge_with("'mode': 'enforce', 'lossy': true"), hopeless)->outcome,
                     OUTCOME_MENDED);
    judge *thrifty = judge_with("'mode': 'enforce', 'lossy': true, 'max_loss': 1");
    assert_non_null(strstr(decided(thrifty, hopeless)->reason, "--max-loss allows 1%)"));
    upload mendable = ingest_of(INGEST, pprof_that_is(MENDABLE));
    assert_non_null(
        strstr(decided(judge_with("'mode': 'reject'"), mendable)->reason, "--mode enforce"));
}

TEST(warnings_are_remarked_on_and_mended_only_when_asked)
{
    Profile *profile = pprof_that_is(HEALTHY);
    PB(Profile_set_default_sample_type)(profile, add_string(profile, "absent"));
    upload sent = ingest_of(INGEST, profile);
    const decision *made = decided(judge_with("'mode': 'enforce'"), sent);
    assert_int_equal(made->outcome, OUTCOME_HEALTHY);
    assert_int_equal(made->remark_count, 1);
    assert_string_equal(made->remarks[0].rule, "sample/unknown-default-type");

    add_sample(profile, 99, 1);
    made = decided(judge_with("'mode': 'enforce'"), ingest_of(INGEST, profile));
    assert_int_equal(made->outcome, OUTCOME_MENDED);
    expect_only(validate(NULL, body_of(&made->rewritten)), "sample/unknown-default-type");

    judge *eager = judge_with("'mode': 'enforce', 'mend_warnings': true");
    made = decided(eager, sent);
    assert_int_equal(made->outcome, OUTCOME_MENDED);
    expect_no_findings(validate(NULL, body_of(&made->rewritten)));
    assert_int_equal(decided(eager, ingest_of(INGEST, pprof_that_is(HEALTHY)))->outcome,
                     OUTCOME_HEALTHY);
}

TEST(a_lossy_verdict_alone_is_never_refused)
{
    Profile *profile = empty_pprof();
    add_sample(profile, 1, -5);
    upload sent = ingest_of(INGEST, profile);
    assert_int_equal(decided(judge_with("'mode': 'enforce'"), sent)->outcome, OUTCOME_HEALTHY);
    for (int i = 0; i < 2; i++) {
        const char *mode = i ? "enforce" : "reject";
        const decision *made =
            decided(judge_with(text_of("'mode': '%s', 'targets': ['pyroscope']", mode)), sent);
        assert_string_equal(errors_of(made), "");
        assert_int_equal(made->outcome, OUTCOME_FAULTY);
        assert_false(made->expects_refusal);
    }

    add_sample(profile, 99, 5);
    judge *lossy = judge_with("'mode': 'enforce', 'targets': ['pyroscope'], 'lossy': true");
    assert_int_equal(decided(lossy, ingest_of(INGEST, profile))->outcome, OUTCOME_MENDED);
    assert_int_equal(decided(lossy, ingest_of(INGEST, pprof_that_is(HOPELESS)))->outcome,
                     OUTCOME_MENDED);
}

TEST(age_counts_from_arrival)
{
    judge *strict = judge_with("'mode': 'reject', 'targets': ['pyroscope']");
    upload sent = ingest_of(INGEST, pprof_that_is(HEALTHY));
    assert_int_equal(decide(strict, &sent, "", arrival)->outcome, OUTCOME_HEALTHY);
    const decision *late = decide(strict, &sent, "", arrival + INT64_C(7200000000000));
    assert_string_equal(errors_of(late), "shop pyroscope/time-window");
}

TEST(the_gates_own_limit_is_no_fault_and_a_targets_is)
{
    upload sent = ingest_of(INGEST, pprof_that_is(HEALTHY));
    judge *small = judge_with("'mode': 'reject', 'max_size': 150");
    assert_null(decide(small, &sent, "", arrival));
    assert_int_equal(why_undecided(small), LAPSE_TOO_LARGE);
    judge *strict = judge_with("'mode': 'reject', 'targets': ['pyroscope'],"
                               "'limits': {'pyroscope.samples': 5}");
    assert_string_equal(errors_of(decided(strict, sent)), "shop pyroscope/sample-limit");
}

TEST(a_refusal_is_expected_only_of_a_backend_that_would_refuse)
{
    judge *plain = judge_with("");
    assert_true(decided(plain, BATCH(PROFLINT_ROUTE_PUSH, {"a", HOPELESS}))->expects_refusal);
    assert_false(decided(plain, BATCH(PROFLINT_ROUTE_PUSH, {"a", MENDABLE}))->expects_refusal);
    assert_true(decided(plain, BATCH(PROFLINT_ROUTE_WRITE_RAW, {"a", MENDABLE}))->expects_refusal);
    assert_false(decided(plain, request_of(INGEST, "", LITERAL("")))->expects_refusal);
    upload export = BATCH(PROFLINT_ROUTE_OTLP, {"a", MENDABLE});
    assert_true(decided(plain, export)->expects_refusal);
    assert_false(decided(judge_with("'targets': ['otel']"), export)->expects_refusal);
    assert_false(decided(judge_with("'mode': 'repair'"), export)->expects_refusal);
}

static const proflint_route partial_routes[] = {PROFLINT_ROUTE_PUSH, PROFLINT_ROUTE_OTLP};

TEST(a_bad_profile_does_not_cost_the_good_ones)
{
    for (size_t i = 0; i < COUNT_OF(partial_routes); i++) {
        upload sent =
            BATCH(partial_routes[i], {"good", HEALTHY}, {"lost", HOPELESS}, {"torn", MENDABLE});
        const decision *made = decided(judge_with("'mode': 'enforce'"), sent);
        assert_int_equal(made->outcome, OUTCOME_PARTIAL);
        assert_int_equal(made->refused_count, 1);
        assert_non_null(strstr(made->reason, "1 of 3 profiles was refused: sample/value-count: "));
        assert_string_equal(errors_of(made),
                            "lost sample/value-count, +torn index/dangling-location");
        assert_true(forwards(made, "good") && forwards(made, "torn") && !forwards(made, "lost"));
        assert_string_equal(errors_forwarded(made), "");

        made = decided(judge_with("'mode': 'repair'"), sent);
        assert_int_equal(made->outcome, OUTCOME_MENDED);
        assert_true(forwards(made, "good") && forwards(made, "torn"));
        assert_string_equal(errors_forwarded(made), "lost sample/value-count");

        made = decided(judge_with("'mode': 'reject'"), sent);
        assert_int_equal(made->outcome, OUTCOME_PARTIAL);
        assert_int_equal(made->refused_count, 2);
        assert_true(forwards(made, "good") && !forwards(made, "torn") && !forwards(made, "lost"));
        assert_string_equal(errors_forwarded(made), "");
    }
}

TEST(write_raw_is_refused_whole_but_mended_in_part)
{
    upload sent = BATCH(PROFLINT_ROUTE_WRITE_RAW, {"torn", MENDABLE}, {"lost", HOPELESS});
    const decision *made = decided(judge_with("'mode': 'enforce'"), sent);
    assert_int_equal(made->outcome, OUTCOME_REFUSED);
    assert_int_equal(made->refused_count, 2);
    assert_string_equal(errors_of(made), "torn index/dangling-location, lost sample/value-count");

    made = decided(judge_with("'mode': 'repair'"), sent);
    assert_int_equal(made->outcome, OUTCOME_MENDED);
    assert_true(made->expects_refusal);
    assert_string_equal(errors_forwarded(made), "lost sample/value-count");
}

TEST(each_service_gets_its_own_treatment)
{
    for (size_t i = 0; i < COUNT_OF(partial_routes); i++) {
        judge *mixed = judge_with("'overrides': [{'service': 'strict-*', 'mode': 'enforce'},"
                                  "{'tenant': 'picky', 'service': 'last', 'mode': 'reject'}]");
        upload sent = BATCH(partial_routes[i], {"free", HOPELESS}, {"strict-torn", MENDABLE},
                            {"strict-lost", HOPELESS}, {"last", MENDABLE});
        const decision *made = decided(mixed, sent);
        assert_int_equal(made->outcome, OUTCOME_PARTIAL);
        assert_int_equal(made->refused_count, 1);
        assert_true(forwards(made, "strict-torn") && !forwards(made, "strict-lost"));
        const char *left = errors_forwarded(made);
        assert_true(strstr(left, "free sample/value-count") &&
                    strstr(left, "last index/dangling-location") && !strstr(left, "strict"));

        made = decide(mixed, &sent, "picky", arrival);
        assert_int_equal(made->refused_count, 2);
        assert_string_equal(errors_forwarded(made), "free sample/value-count");

        sent = BATCH(partial_routes[i], {"free", HOPELESS}, {"strict-good", HEALTHY});
        assert_int_equal(decided(mixed, sent)->outcome, OUTCOME_FAULTY);
    }
}

TEST(json_is_sifted_too)
{
    upload sent = BATCH(PROFLINT_ROUTE_OTLP, {"good", HEALTHY}, {"lost", HEALTHY});
    bytes text = converted(converting_to("otlp-json", 0), body_of(&sent));
    const char *lost = memmem(text.data, text.size, "lost", 4);
    assert_non_null(lost);
    size_t middle = (size_t)(lost - (const char *)text.data);
    static const char *const spoilt[] = {"\"values\":[\"many\",",
                                         "\"timestampsUnixNano\":[1,2,3],\"values\":[7,"};
    for (size_t i = 0; i < COUNT_OF(spoilt); i++) {
        bytes body =
            join(slice(text, 0, middle), replaced(slice(text, middle, text.size),
                                                  LITERAL("\"values\":["), bytes_of(spoilt[i])));
        const decision *made =
            decided(judge_with("'mode': 'enforce'"), request_of(EXPORT, "application/json", body));
        assert_int_equal(made->outcome, OUTCOME_PARTIAL);
        assert_int_equal(made->refused_count, 1);
        assert_string_equal(errors_of(made), i ? "lost sample/value-count" : "lost input/bad-json");
        assert_true(forwards(made, "good") && !forwards(made, "lost"));
        assert_string_equal(errors_forwarded(made), "");
    }
}

TEST(a_hopeless_dictionary_refuses_all)
{
    upload sent = BATCH(PROFLINT_ROUTE_OTLP, {"a", HEALTHY}, {"b", HEALTHY});
    otlp request = parse_otlp(NEWEST_LAYOUT, body_of(&sent));
    clear(request.root, "dictionary");
    const decision *made = decided(judge_with("'mode': 'enforce'"),
                                   request_of(EXPORT, sent.content_type, encode(request.root)));
    assert_int_equal(made->outcome, OUTCOME_REFUSED);
    assert_int_equal(made->refused_count, 2);
    assert_string_equal(errors_of(made), " index/dictionary-missing");
}

TEST(words_are_bounded_and_refusals_counted_in_a_large_request)
{
    enum {
        MANY = 2000
    };
    entry *entries = NEW(entry, MANY);
    for (size_t i = 0; i < MANY; i++)
        entries[i] = (entry){text_of("%zu\x1b%0300d", i, 0), i % 2 ? HOPELESS : HEALTHY};
    const decision *made =
        decided(judge_with("'mode': 'enforce'"), batch_of(PROFLINT_ROUTE_OTLP, entries, MANY));
    assert_int_equal(made->refused_count, MANY / 2);
    assert_in_range(made->remark_count, 1, 128);
    for (size_t i = 0; i < made->remark_count; i++)
        assert_true(strlen(made->remarks[i].service) < 128 &&
                    !strchr(made->remarks[i].service, '\x1b'));
    assert_int_equal(proflint_report_profile_count(validate(NULL, body_of(&made->rewritten))),
                     MANY / 2);
}

TEST(an_unwanted_label_leaves_a_healthy_upload)
{
    static const char *const modes[] = {"observe", "repair", "enforce", "reject"};
    Profile *profile = pprof_that_is(HEALTHY);
    Label *label = PB(Sample_add_label)(samples(profile).at[0], scope_arena());
    PB(Label_set_key)(label, add_string(profile, "customer"));
    PB(Label_set_str)(label, add_string(profile, "secret"));
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        add_context(" %s", modes[i]);
        judge *self = judge_with(text_of("'mode': '%s', 'drop_labels': ['customer']", modes[i]));
        assert_int_equal(decided(self, ingest_of(INGEST, pprof_that_is(HEALTHY)))->outcome,
                         OUTCOME_HEALTHY);
        const decision *made = decided(self, ingest_of(INGEST, profile));
        bool mends = strcmp(modes[i], "repair") == 0 || strcmp(modes[i], "enforce") == 0;
        assert_int_equal(made->outcome, mends ? OUTCOME_MENDED : OUTCOME_HEALTHY);
        if (!mends)
            continue;
        bytes sent = gunzip(body_of(&made->rewritten));
        assert_null(memmem(sent.data, sent.size, "secret", strlen("secret")));
        assert_null(memmem(sent.data, sent.size, "customer", strlen("customer")));
        assert_int_equal(samples(parse(sent)).count, 1);
        assert_int_equal(values(samples(parse(sent)).at[0]).at[0], 21 * 1000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(each_mode_on_each_route),
        CASE(a_reason_says_what_would_help),
        CASE(warnings_are_remarked_on_and_mended_only_when_asked),
        CASE(a_lossy_verdict_alone_is_never_refused),
        CASE(age_counts_from_arrival),
        CASE(the_gates_own_limit_is_no_fault_and_a_targets_is),
        CASE(a_refusal_is_expected_only_of_a_backend_that_would_refuse),
        CASE(a_bad_profile_does_not_cost_the_good_ones),
        CASE(write_raw_is_refused_whole_but_mended_in_part),
        CASE(each_service_gets_its_own_treatment),
        CASE(json_is_sifted_too),
        CASE(an_unwanted_label_leaves_a_healthy_upload),
        CASE(a_hopeless_dictionary_refuses_all),
        CASE(words_are_bounded_and_refusals_counted_in_a_large_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
