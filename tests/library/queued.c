/* Records of a queue: the route that their bytes choose, and what a repair makes of them. */
#include "support/generate.h"
#include "support/otlp_run.h"
#include "support/uploads.h"

static bytes bare_pprof(void)
{
    Profile *profile = small_profile();
    add_sample(profile, 1, 5);
    return serialize(profile);
}

static bytes sound_as(const char *format)
{
    return converted(converting_to(format, 0), bare_pprof());
}

static void release_upload(void *upload)
{
    proflint_upload_free(upload);
}

static proflint_upload *new_upload(void)
{
    return release_with_scope(proflint_upload_new(), release_upload);
}

static proflint_upload *open_record(bytes value, const char *route)
{
    proflint_upload *upload = new_upload();
    bytes copy = exact_copy(value);
    assert_int_equal(proflint_upload_open_record(upload, NULL, copy.data, copy.size), PROFLINT_OK);
    assert_string_equal(proflint_route_name(proflint_upload_route(upload)), route);
    assert_int_equal(proflint_upload_item_count(upload), 1);
    return upload;
}

static void expect_untouched(bytes value, const char *route)
{
    proflint_upload *upload = open_record(value, route);
    expect_no_findings(validate_item(upload, 0, NULL));
    assert_false(proflint_report_changed(repair_item(upload, 0, NULL)));
    assert_true(same_bytes(rebuilt(upload).body, value));
}

static bytes mended(bytes value, const char *rule)
{
    proflint_upload *upload = open_record(value, "record");
    expect_finding(validate_item(upload, 0, NULL), rule);
    expect_ok(repair_item(upload, 0, NULL));
    return rebuilt(upload).body;
}

TEST(a_healthy_record_has_the_route_of_its_bytes)
{
    expect_untouched(bare_pprof(), "record");
    expect_untouched(gzip(bare_pprof()), "record");
    expect_untouched(sound_as("otlp"), "otlp");
    expect_untouched(sound_as("otlp-json"), "otlp");
    expect_untouched(LITERAL(""), "otlp");
    expect_untouched(LITERAL(" { }\n"), "otlp");
}

TEST(wrapped_otlp_is_mended_to_bare_otlp)
{
    bytes binary = sound_as("otlp");
    const bytes wrapped[] = {gzip(binary), zstd(binary, true), base64(binary)};
    for (size_t i = 0; i < COUNT_OF(wrapped); i++) {
        bytes output = mended(wrapped[i], "upload/wrong-format");
        assert_int_equal(output.data[0], binary.data[0]);
        expect_untouched(output, "otlp");
    }
}

TEST(all_else_is_mended_to_a_pprof)
{
    bytes legacy = LITERAL("goroutine profile: total 1\n1 @ 0x401000\n");
    const bytes outputs[] = {mended(legacy, "upload/wrong-format"),
                             mended(base64(bare_pprof()), "input/wrapping")};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        assert_non_null(parse(outputs[i]));
        assert_true(proflint_report_ok(validate_item(open_record(outputs[i], "record"), 0, NULL)));
    }
}

static void expect_hopeless(bytes value, const char *route, const char *rule)
{
    proflint_upload *upload = open_record(value, route);
    expect_finding(validate_item(upload, 0, NULL), rule);
    expect_refused(repair_item(upload, 0, NULL));
    assert_true(same_bytes(rebuilt(upload).body, value));
}

TEST(a_hopeless_record_is_left_as_it_came)
{
    bytes json = sound_as("otlp-json");
    bytes lines = join(join(json, LITERAL("\n")), json);
    expect_hopeless(LITERAL("hello, world\n"), "record", "input/not-a-profile");
    expect_hopeless(lines, "otlp", "upload/malformed");
    expect_hopeless(gzip(json), "record", "upload/wrong-format");
    expect_hopeless(gzip(lines), "record", "upload/wrong-format");
}

TEST(the_route_is_that_of_what_is_open)
{
    assert_int_equal(proflint_upload_route(NULL), PROFLINT_ROUTE_NONE);
    assert_int_equal(proflint_upload_route(new_upload()), PROFLINT_ROUTE_NONE);
    assert_int_equal(proflint_upload_open_record(NULL, NULL, "", 0), PROFLINT_BAD_ARGUMENT);

    proflint_upload *upload = open_upload(NULL, request_with(PUSH_JSON, SHOP, bare_pprof()));
    assert_int_equal(proflint_upload_route(upload), PROFLINT_ROUTE_PUSH);
    assert_int_equal(proflint_upload_open_record(upload, NULL, NULL, 0), PROFLINT_OK);
    assert_int_equal(proflint_upload_route(upload), PROFLINT_ROUTE_OTLP);
    assert_int_equal(proflint_upload_open_record(upload, NULL, NULL, 1), PROFLINT_BAD_ARGUMENT);
    assert_int_equal(proflint_upload_route(upload), PROFLINT_ROUTE_NONE);
    assert_int_equal(proflint_upload_item_count(upload), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_healthy_record_has_the_route_of_its_bytes),
        CASE(wrapped_otlp_is_mended_to_bare_otlp),
        CASE(all_else_is_mended_to_a_pprof),
        CASE(a_hopeless_record_is_left_as_it_came),
        CASE(the_route_is_that_of_what_is_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
