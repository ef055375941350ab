/* Uploads: their routes, the faults of their envelopes, and what a repair makes of them. */
#include "support/uploads.h"

#include "support/generate.h"
#include "support/otlp_run.h"

#define RAW "/ingest?name=shop&format=pprof"
#define PROTOBUF "application/x-protobuf"

static Profile *typed_profile(const char *type)
{
    Profile *profile = small_profile();
    PB(ValueType_set_type)(types(profile).at[0], add_string(profile, type));
    add_sample(profile, 1, 5);
    return profile;
}

static bytes sound(void)
{
    return gzip(serialize(typed_profile("cpu")));
}

static proflint_options *for_target(const char *target)
{
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_add_targets(options, target), PROFLINT_OK);
    return options;
}

static request form_of(bytes parts)
{
    return (request){"/ingest?name=shop", FORM_TYPE, NULL, join(parts, FORM_END)};
}

static request configured(bytes profile, const char *config)
{
    return form_of(
        join(form_part("profile", profile), form_part("sample_type_config", bytes_of(config))));
}

static request named(const char *name)
{
    return (request){text_of("/ingest?name=%s&format=pprof", name), "", NULL, sound()};
}

/* Its only finding is of `rule`. Returns what a repair makes of it, which is healthy. */
static request mended(const proflint_options *options, request sent, const char *rule)
{
    proflint_upload *upload = open_upload(options, sent);
    expect_only(validate_item(upload, 0, options), rule);
    const proflint_report *report = repair_item(upload, 0, options);
    EXPECT(proflint_report_changed(report) && find_fix(report, rule), "%s",
           rendered(report, PROFLINT_STYLE_TEXT));
    expect_no_findings(validate_item(upload, 0, options));
    expect_healthy(options, rebuilt(upload));
    return rebuilt(upload);
}

static void expect_hopeless(const proflint_options *options, request sent, const char *rule)
{
    proflint_upload *upload = open_upload(options, sent);
    expect_only(validate_item(upload, 0, options), rule);
    expect_refused(repair_item(upload, 0, options));
    assert_true(same_bytes(rebuilt(upload).body, sent.body));
}

TEST(routes_are_told_by_target_type_and_encoding)
{
    static const struct {
        const char *target, *type, *encoding, *route;
    } cases[] = {
        {"/ingest", NULL, NULL, "ingest"},
        {"/pyroscope/ingest?format=folded", "text/plain", "GZip", "ingest"},
        {"/ingest?format=pprof&format=jfr", "", "identity", "ingest"},
        {"/ingest?name=a&format=%6Afr", FORM_TYPE, "", "none"},
        {"/ingest?format=speedscope", "", "", "none"},
        {"/ingest?format=pprof", "binary/octet-stream+trie", "", "none"},
        {"/ingest?format=pprof", "", "br", "none"},
        {"/%69nges%74?name=a", "", "", "ingest"},
        {"//v1development//profile%73", "application/json", "", "otlp"},
        {"/%2569ngest", "", "", "none"},
        {"%69ngest", "", "", "none"},
        {"/reingest", "", "", "none"},
        {"/query?next=/ingest", "", "", "none"},
        {"/a" PUSH_PATH, "Application/JSON ; charset=utf-8", "zstd", "push"},
        {PUSH_PATH, "application/grpc-web+proto", "", "none"},
        {PUSH_PATH, "application/grpc+json", "", "none"},
        {OTLP_PATH, "application/protobuf", "", "otlp"},
        {OTLP_PATH, GRPC_TYPE, "", "none"},
        {EXPORT_PATH, GRPC_TYPE, "snappy", "none"},
        {WRITE_RAW_PATH, GRPC_TYPE, "gzip", "write_raw"},
        {"/api/profiles/writeraw", "application/x-www-form-urlencoded", "", "write_raw"},
        {"/api/profiles/writeraw", GRPC_TYPE, "", "none"},
        {"/api/profiles/writearrow", "application/json", "", "none"},
        {NULL, NULL, NULL, "none"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        add_context("case %zu\n", i);
        assert_string_equal(proflint_route_name(proflint_route_of(cases[i].target, cases[i].type,
                                                                  cases[i].encoding)),
                            cases[i].route);
        end_scope();
    }
}

TEST(bad_arguments_leave_nothing_open)
{
    proflint_upload *upload = open_upload(NULL, named("shop"));
    const proflint_request *out;
    assert_int_equal(proflint_upload_validate(upload, 1, new_report(), NULL),
                     PROFLINT_BAD_ARGUMENT);
    assert_int_equal(proflint_upload_leave_out(upload, 1), PROFLINT_BAD_ARGUMENT);
    assert_int_equal(proflint_upload_open(upload, NULL, "/", "", "", "", 0), PROFLINT_BAD_ARGUMENT);
    assert_int_equal(proflint_upload_item_count(upload), 0);
    assert_int_equal(proflint_upload_rebuild(upload, &out), PROFLINT_BAD_ARGUMENT);
}

TEST(odd_but_healthy_uploads_have_no_finding)
{
    bytes form = form_of(form_part("profile", sound())).body;
    request plain_frame = request_with(PUSH_GRPC, SHOP, sound());
    plain_frame.encoding = "gzip";
    const request cases[] = {
        {RAW, FORM_TYPE, NULL, sound()},
        {RAW, "", "gzip", sound()},
        {"/ingest?name=a/b.c-d{k8s.pod=a b,__session_id__=1,}&format=pprof", "", NULL, sound()},
        {"/ingest", "", NULL, LITERAL("main;work 12\n")},
        {"/ingest?name=a{b", "", "gzip", gzip(LITERAL("--a\ncontent-type;b 1\n\n--a--\n"))},
        {"/ingest?name=shop&format=new", "multipart/form-data;BOUNDARY=\"xYzZY\"", NULL, form},
        form_of(join(form_part("prev_profile", LITERAL("")), form_part("profile", sound()))),
        form_of(join(join(LITERAL("--xYzZY \r\ncontent-disposition: Form-Data;\r\n\tfilename=\"a;"
                                  "\\\"name=b\"; name=profile\r\n\r\n"),
                          sound()),
                     LITERAL("\r\n"))),
        configured(sound(), " null"),
        configured(sound(), "{\"a\": null, \"b\": {\"Sampled\": true, \"new\": [1]}}"),
        plain_frame,
        request_with(PUSH_PROTO, SHOP ",a.b-c=1,=,empty=,empty=", sound()),
        {OTLP_PATH, PROTOBUF, NULL, LITERAL("")},
        {OTLP_PATH, "application/json", NULL, LITERAL(" { }\n")},
        transported((request){EXPORT_PATH, GRPC_TYPE, "zstd", LITERAL("")}),
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        add_context("case %zu\n", i);
        expect_healthy(NULL, cases[i]);
        expect_healthy(for_target("pyroscope"), cases[i]);
    }
    assert_int_equal(
        proflint_report_profile_count(validate_item(open_upload(NULL, cases[3]), 0, NULL)), 0);
    end_scope();
}

TEST(what_pyroscope_mends_itself_is_no_finding)
{
    Profile *profile = typed_profile("inuse-space");
    PB(Function_set_id)(functions(profile).at[0], 0);
    PB(Profile_set_time_nanos)(profile, 1700000000);
    proflint_options *options = for_target("pyroscope");
    proflint_options_set_now(options, INT64_C(1700000000000000000));
    expect_healthy(options, (request){RAW "&spyName=dotnetspy", "", NULL, serialize(profile)});
    expect_healthy(options, configured(serialize(profile), "{\"inuse-space\": {}}"));

    proflint_upload *pushed = open_upload(NULL, request_with(PUSH_PROTO, SHOP, serialize(profile)));
    const proflint_report *report = validate_item(pushed, 0, options);
    expect_finding(report, "index/ids-unset");
    expect_finding(report, "pyroscope/type-name");
    expect_finding(report, "time/wrong-unit");
}

TEST(a_service_is_found_on_every_route)
{
    bytes pair =
        join(wire_field(1, LITERAL("service.name")), wire_field(2, wire_field(1, LITERAL("cart"))));
    bytes indexed = join(wire_field(1, wire_field(1, LITERAL("\n\6\x18\1\x12\2\x40\2"))),
                         wire_field(2, LITERAL("*\0*\14service.name*\4cart")));
    const request cases[] = {
        named("cart"),
        named("shop%7Bservice_name%3D+cart%7D"),
        request_with(PUSH_JSON, "service_name=c\\u0061rt", sound()),
        request_with(WRITE_RAW_GRPC, "comm=java,job=cart", sound()),
        request_with(WRITE_RAW_JSON, "comm=cart", sound()),
        {OTLP_PATH, PROTOBUF, NULL, wire_field(1, wire_field(1, wire_field(1, pair)))},
        {OTLP_PATH, PROTOBUF, NULL, indexed},
        {OTLP_PATH, "application/json", NULL,
         LITERAL(
             "{\"resourceProfiles\":[{\"resource\":{\"attributes\":[{\"key\":\"\\u1\"},{\"key\":"
             "\"service.name\",\"value\":{\"stringValue\":\"cart\"}}]}}]}")},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(proflint_upload_service(open_upload(NULL, cases[i]), 0), "cart");
    assert_string_equal(proflint_upload_service(open_upload(NULL, named("a%0Ab")), 0), "a\\x0ab");
}

TEST(a_form_is_mended_into_the_one_that_was_meant)
{
    request meant = form_of(form_part("profile", sound()));
    const struct {
        request sent;
        const char *rule;
    } cases[] = {
        {form_of(form_part("file", sound())), "upload/form-part"},
        {{RAW, FORM_TYPE, NULL, meant.body}, "upload/format-parameter"},
        {{meant.target, FORM_TYPE, "gzip", gzip(meant.body)}, "upload/encoding"},
        {{meant.target, "multipart/form-data", NULL, meant.body}, "upload/content-type"},
        {{meant.target, "text/plain", NULL, meant.body}, "upload/content-type"},
        {configured(sound(), "{\"cpu\": 1}"), "upload/sample-type-config"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_same_request(mended(options_with(PROFLINT_LOSSY), cases[i].sent, cases[i].rule),
                            meant);

    request field = meant;
    field.body = replaced(meant.body, LITERAL("; filename=\"a.bin\""), LITERAL("\r\nX-Kept: 1"));
    assert_true(
        same_bytes(mended(NULL, field, "upload/form-part").body,
                   replaced(meant.body, LITERAL("a.bin\""), LITERAL("profile\"\r\nX-Kept: 1"))));
    field.body = replaced(meant.body, LITERAL("\"a.bin\""), LITERAL("/tmp/a b"));
    mended(NULL, field, "upload/form-part");
    field.body = replaced(meant.body, FORM_END, LITERAL("--xYzZY--\n"));
    expect_hopeless(NULL, field, "upload/malformed");
    expect_hopeless(NULL, form_of(join(form_part("a", sound()), form_part("b", sound()))),
                    "upload/no-profile");
    expect_hopeless(NULL, form_of(form_part("profile", LITERAL(""))), "upload/no-profile");
    expect_hopeless(NULL, configured(sound(), "{\"cpu\":"), "upload/sample-type-config");
}

TEST(a_target_is_mended_and_keeps_its_other_parameters)
{
    static const char *const cases[][3] = {
        {"name=shop&from=1", "name=shop&from=1&format=pprof", "upload/format-parameter"},
        {"format=PPROF&name=shop", "format=pprof&name=shop", "upload/format-parameter"},
        {"name=a+b&format=pprof", "name=a_b%7Bservice_name%3Da%20b%7D&format=pprof", "upload/name"},
        {"format=pprof&name={service_name=a}", "format=pprof&name=a%7Bservice_name%3Da%7D",
         "upload/name"},
        {"format=pprof&name=a{b=1;2}", "format=pprof&name=a%7Bb%3D1%3B2%7D", "upload/name"},
        {"format=pprof&name=a{b-c=1}", "format=pprof&name=a%7Bb_c%3D1%7D", "upload/illegal-label"},
        {"format=pprof&name=a{service_name=}", "format=pprof&name=a%7B%7D", "upload/service-name"},
        {"format=pprof&name=a{pyroscope_spy=unknown}", "format=pprof&name=a%7B%7D",
         "upload/duplicate-label"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_same_request(mended(NULL,
                                   (request){text_of("/ingest?%s", cases[i][0]), "", NULL, sound()},
                                   cases[i][2]),
                            (request){text_of("/ingest?%s", cases[i][1]), "", NULL, sound()});
}

TEST(labels_are_mended_in_place)
{
    static const char *const cases[][3] = {
        {SHOP ",a=1,a=1", SHOP ",a=1", "upload/duplicate-label"},
        {SHOP ",a=1,a=2", SHOP ",a=1,exported_a=2", "upload/duplicate-label"},
        {"=1," SHOP, "unnamed=1," SHOP, "upload/illegal-label"},
    };
    for (channel way = PUSH_PROTO; way < PPROF_CHANNEL_COUNT; way++) {
        for (size_t i = 0; i < COUNT_OF(cases); i++)
            expect_same_request(mended(NULL, request_with(way, cases[i][0], sound()), cases[i][2]),
                                request_with(way, cases[i][1], sound()));
        expect_hopeless(NULL, request_with(way, "service_name=a", sound()), "upload/metric-name");
    }
    expect_same_request(
        mended(NULL, request_with(WRITE_RAW_GRPC, "__name__=1-cpu", sound()), "upload/metric-name"),
        request_with(WRITE_RAW_GRPC, "__name__=_1_cpu", sound()));
    request dotted = request_with(PUSH_JSON, "__name__=wall,service.name=shop", sound());
    assert_string_equal(
        proflint_upload_service(open_upload(NULL, mended(NULL, dotted, "upload/service-name")), 0),
        "shop");
}

TEST(labels_are_counted_as_pyroscope_counts_them)
{
    proflint_options *options = for_target("pyroscope");
    proflint_options_set_target_limit(options, "pyroscope.series-labels", 5);
    expect_healthy(options, named("shop{a=1,a=1,b=,__c=1,service_name=cart}"));
    expect_hopeless(options, named("shop{a=1,b=1}"), "upload/label-count");

    Profile *profile = typed_profile("cpu");
    Label *label = PB(Sample_add_label)(samples(profile).at[0], scope_arena());
    PB(Label_set_key)(label, add_string(profile, "c"));
    PB(Label_set_str)(label, add_string(profile, "1"));
    expect_healthy(options, request_with(PUSH_PROTO, SHOP ",a=1,b=1,c=1", serialize(profile)));
    expect_hopeless(options, request_with(PUSH_PROTO, SHOP ",a=1,b=1,d=1", serialize(profile)),
                    "pyroscope/label-count");
}

TEST(the_rules_obey_the_options)
{
    request sent = request_with(PUSH_PROTO, "__name__=wall", sound());
    const proflint_report *report =
        validate_item(open_upload(NULL, sent), 0, for_target("pyroscope"));
    assert_true(proflint_report_ok(report));
    assert_int_equal(proflint_report_verdict(report, 0)->verdict, PROFLINT_VERDICT_LOSSY);

    proflint_options *strict = new_options();
    proflint_options_set_severity(strict, "upload/service-name", PROFLINT_ERROR);
    expect_hopeless(strict, sent, "upload/service-name");
    proflint_options *lax = new_options();
    proflint_options_ignore(lax, "upload");
    expect_healthy(lax, form_of(form_part("file", sound())));
}

TEST(the_transport_is_made_what_it_declares)
{
    sent_profile one = {sound(), SHOP, NULL};
    for (channel way = PUSH_PROTO; way <= PUSH_GRPC; way++) {
        request plain = request_of(way, &one, 1, NULL);
        request packed = request_of(way, &one, 1, "gzip");
        request undeclared = {plain.target, plain.type, NULL, packed.body};
        expect_same_request(mended(NULL, undeclared, "upload/encoding"), plain);
        expect_same_request(mended(NULL, request_of(way, &one, 1, "zstd"), "upload/encoding"),
                            packed);
        packed.body.size -= 20;
        expect_hopeless(NULL, packed, "upload/malformed");
    }
    request mistyped = request_with(PUSH_PROTO, SHOP, sound());
    mistyped.type = "application/json";
    expect_same_request(mended(NULL, mistyped, "upload/content-type"),
                        request_with(PUSH_PROTO, SHOP, sound()));
}

TEST(a_profile_is_judged_by_its_route)
{
    bytes plain = gunzip(sound());
    bytes binary = converted(converting_to("otlp", 0), plain);
    bytes json = converted(converting_to("otlp-json", 0), plain);
    bytes legacy = LITERAL("goroutine profile: total 1\n1 @ 0x401000\n");
    const bytes wrapped[] = {gzip(sound()), zstd(plain, true), base64(plain)};
    const bytes foreign[] = {binary, gzip(json), legacy};
    for (size_t i = 0; i < COUNT_OF(wrapped); i++) {
        mended(NULL, request_with(PUSH_JSON, SHOP, wrapped[i]), "input/wrapping");
        proflint_upload *upload = open_upload(NULL, request_with(INGEST_FORM, NULL, foreign[i]));
        expect_finding(validate_item(upload, 0, NULL), "upload/wrong-format");
        assert_non_null(parse(output_of(repair_item(upload, 0, NULL))));
        assert_true(proflint_report_ok(validate_item(open_upload(NULL, rebuilt(upload)), 0, NULL)));
    }
    request zstd_raw = {RAW, "", "zstd", zstd(plain, true)};
    assert_string_equal(mended(NULL, zstd_raw, "input/wrapping").encoding, "");

    request meant = {OTLP_PATH, PROTOBUF, NULL, binary};
    request mistyped = {OTLP_PATH, "application/json", NULL, binary};
    expect_same_request(mended(NULL, mistyped, "upload/content-type"), meant);
    expect_same_request(
        mended(NULL, (request){OTLP_PATH, PROTOBUF, NULL, plain}, "upload/wrong-format"), meant);
    expect_hopeless(NULL, (request){OTLP_PATH, "application/json", NULL, join(json, json)},
                    "upload/malformed");
    expect_hopeless(NULL, transported((request){EXPORT_PATH, GRPC_TYPE, NULL, json}),
                    "upload/malformed");
}

TEST(sample_type_config_follows_the_types)
{
    Profile *profile = small_profile();
    ValueType *type = PB(Profile_add_sample_type)(profile, scope_arena());
    PB(ValueType_set_type)(type, add_string(profile, "lock-time"));
    PB(ValueType_set_unit)(type, add_string(profile, "count"));
    PB(Sample_add_value)(add_sample(profile, 1, 5), 7, scope_arena());
    request sent = configured(serialize(profile),
                              "{\"cpu\": {}, \"lock-time\": {\"units\": \"a\"}, \"other\": null}");
    proflint_options *options = for_target("pyroscope");
    proflint_options_add_types(options, PROFLINT_DROP_TYPES, "cpu");
    proflint_upload *upload = open_upload(options, sent);
    bytes output = output_of(repair_item(upload, 0, options));
    expect_same_request(rebuilt(upload),
                        configured(output, "{\"other\":null,\"lock_time\":{\"units\": \"a\"}}"));
}

static bytes profile_with_mappings(void)
{
    static const char *const files[] = {"/lib/libc.so.6", "/lib/unused.so", "/bin/shop"};
    Profile *profile = typed_profile("cpu");
    for (uint64_t i = 0; i < COUNT_OF(files); i++) {
        Mapping *mapping = PB(Profile_add_mapping)(profile, scope_arena());
        PB(Mapping_set_id)(mapping, 30 - i);
        PB(Mapping_set_filename)(mapping, add_string(profile, files[i]));
        Location *location = PB(Profile_add_location)(profile, scope_arena());
        PB(Location_set_id)(location, 2 + i);
        PB(Location_set_mapping_id)(location, 30 - i);
        PB(Line_set_function_id)(PB(Location_add_line)(location, scope_arena()), 1);
        if (i != 1)
            add_sample(profile, 2 + i, 1);
    }
    return serialize(profile);
}

TEST(executable_info_follows_the_mappings)
{
    for (channel way = WRITE_RAW_GRPC; way <= WRITE_RAW_JSON; way++) {
        sent_profile sent = {profile_with_mappings(), SHOP, "123"};
        proflint_options *options = options_with(PROFLINT_COMPACT);
        proflint_upload *upload = open_upload(options, request_of(way, &sent, 1, NULL));
        sent_profile compacted = {output_of(repair_item(upload, 0, options)), SHOP, "31"};
        expect_same_request(rebuilt(upload), request_of(way, &compacted, 1, NULL));

        sent.infos = "12";
        expect_hopeless(NULL, request_of(way, &sent, 1, NULL), "upload/executable-info");
        mended(options_with(PROFLINT_LOSSY), request_of(way, &sent, 1, NULL),
               "upload/executable-info");

        sent_profile joined = {join(gzip(sent.profile), gzip(sent.profile)), SHOP, "123"};
        const proflint_report *report =
            repair_item(open_upload(NULL, request_of(way, &joined, 1, NULL)), 0, NULL);
        assert_non_null(strstr(proflint_report_refusal(report), "executable_info"));
    }
}

TEST(a_form_gets_another_boundary_if_its_profile_comes_to_hold_it)
{
    Profile *profile = typed_profile("cpu");
    PB(Profile_add_comment)(profile, add_string(profile, "\r\n--xYzZY\r\n"), scope_arena());
    /* Deflate leaves as it is what it cannot shorten. */
    dice d = {1};
    builder noise = {0};
    for (size_t i = 0; i < 20000; i++)
        put_byte(&noise, (uint8_t)roll(&d));
    bytes payload = join(serialize(profile), wire_field(99, built(&noise)));
    request sent = form_of(form_part("profile", base64(payload)));
    assert_string_not_equal(mended(NULL, sent, "input/wrapping").type, FORM_TYPE);
}

TEST(the_limit_of_size_holds_for_a_whole_batch)
{
    enum {
        LIMIT = 100000,
    };
    bytes padding = {NEW(uint8_t, LIMIT), LIMIT};
    bytes third = gzip(join(gunzip(sound()), wire_field(99, slice(padding, 0, LIMIT / 3))));
    sent_profile sent[] = {{gzip(join(padding, padding)), SHOP, NULL},
                           {.profile = third},
                           {.profile = third},
                           {.profile = third},
                           {.profile = sound()}};
    static const bool fits[] = {false, true, true, false, true};
    proflint_options *options = new_options();
    proflint_options_set_max_size(options, LIMIT);
    proflint_upload *upload = open_upload(options, request_of(PUSH_PROTO, sent, 5, NULL));
    for (size_t i = 0; i < 2 * COUNT_OF(fits); i++)
        assert_int_equal(!find_finding(validate_item(upload, i % 5, options), "input/limit"),
                         fits[i % 5]);

    request bomb = transported((request){OTLP_PATH, PROTOBUF, "zstd", join(padding, padding)});
    expect_hopeless(options, bomb, "input/limit");
}

TEST(labels_times_samples_are_bounded)
{
    builder series = {0};
    for (size_t i = 0; i < 5000; i++)
        put(&series, LITERAL("\n\0\x12\0"));
    proflint_options *options = new_options();
    proflint_options_set_max_size(options, 1 << 20);
    expect_hopeless(options,
                    (request){PUSH_PATH, "application/proto", NULL, wire_field(1, built(&series))},
                    "input/limit");
}

TEST(a_saved_request_is_read_on_every_route)
{
    for (channel way = 0; way < PPROF_CHANNEL_COUNT; way++) {
        request sent = request_of(way, &(sent_profile){sound(), SHOP, NULL}, 1, "gzip");
        const proflint_report *report = validate(NULL, saved_request(sent));
        expect_only(report, "input/wrapping");
        assert_int_equal(proflint_report_sample_count(report), 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(routes_are_told_by_target_type_and_encoding),
        CASE(bad_arguments_leave_nothing_open),
        CASE(odd_but_healthy_uploads_have_no_finding),
        CASE(what_pyroscope_mends_itself_is_no_finding),
        CASE(a_service_is_found_on_every_route),
        CASE(a_form_is_mended_into_the_one_that_was_meant),
        CASE(a_target_is_mended_and_keeps_its_other_parameters),
        CASE(labels_are_mended_in_place),
        CASE(labels_are_counted_as_pyroscope_counts_them),
        CASE(the_rules_obey_the_options),
        CASE(the_transport_is_made_what_it_declares),
        CASE(a_profile_is_judged_by_its_route),
        CASE(sample_type_config_follows_the_types),
        CASE(executable_info_follows_the_mappings),
        CASE(a_form_gets_another_boundary_if_its_profile_comes_to_hold_it),
        CASE(the_limit_of_size_holds_for_a_whole_batch),
        CASE(labels_times_samples_are_bounded),
        CASE(a_saved_request_is_read_on_every_route),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
