/* The limits of Parca and the Collector on a request, at their real defaults. */
#include "support/backends.h"

enum {
    COLLECTOR_LIMIT = 20 << 20,
    PARCA_LIMIT = 64 << 20,
};

static otlp blank_request(void)
{
    otlp payload = new_otlp(NEWEST_LAYOUT);
    message tables = add_child(payload.root, "dictionary");
    static const char *const names[] = {MAPPING_TABLE, LOCATION_TABLE,    FUNCTION_TABLE,
                                        "link_table",  "attribute_table", "stack_table"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_child(tables, names[i]);
    static const char *const strings[] = {"", "cpu", "nanoseconds"};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        add_bytes(tables, "string_table", bytes_of(strings[i]));

    message resource = add_child(payload.root, "resource_profiles");
    add_child(resource, "resource");
    message scope = add_child(resource, "scope_profiles");
    add_child(scope, "scope");
    message profile = add_child(scope, "profiles");
    message type = add_child(profile, "sample_type");
    add_number(type, "type_strindex", 1);
    add_number(type, "unit_strindex", 2);
    add_child(profile, "period_type");
    return payload;
}

/* Its bulk is an original payload, which no fix may touch. */
static bytes request_of(size_t size)
{
    otlp payload = blank_request();
    message profile = profiles_of(payload).at[0].profile;
    add_number(add_child(profile, SAMPLES), VALUES, 10);
    add_bytes(profile, "original_payload_format", LITERAL("jfr"));
    /* Four lengths and a tag, less the bytes that three of the lengths take already. */
    size_t bulk = size - encode(payload.root).size - (4 * 4 + 1 - 3);
    add_bytes(profile, "original_payload", (bytes){NEW(uint8_t, bulk), bulk});
    bytes request = encode(payload.root);
    assert_int_equal(request.size, size);
    return request;
}

static void check_limit(const char *target, size_t limit)
{
    expect_all_accept(validate(sent_to(new_options(), target), request_of(limit)));
    end_scope();

    const proflint_report *report =
        repair(sent_to(options_with(PROFLINT_LOSSY), target), request_of(limit + 1));
    expect_refused(report);
    expect_only(report, text_of("%s/size-limit", target));
    assert_int_equal(judgement_of(report, target)->verdict, PROFLINT_VERDICT_REJECTED);
}

TEST(the_collector_takes_20_mib_and_not_a_byte_more)
{
    check_limit("otel", COLLECTOR_LIMIT);
}

TEST(parca_takes_64_mib_and_not_a_byte_more)
{
    check_limit("parca", PARCA_LIMIT);
}

TEST(a_request_is_measured_unpacked)
{
    proflint_options *options = sent_to(new_options(), "otel");
    assert_int_equal(proflint_options_set_target_limit(options, "otel.body-bytes", 3 << 20),
                     PROFLINT_OK);
    expect_only(validate(options, zstd(request_of((3 << 20) + 1), true)), "otel/size-limit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_collector_takes_20_mib_and_not_a_byte_more),
        CASE(parca_takes_64_mib_and_not_a_byte_more),
        CASE(a_request_is_measured_unpacked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
