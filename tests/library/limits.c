/* The limits on size and memory. */
#include "support/generate.h"
#include "support/run.h"

static proflint_options *with_max_size(size_t size)
{
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_max_size(options, size), PROFLINT_OK);
    return options;
}

static void expect_over_limit(size_t max_size, bytes input, const char *part)
{
    const proflint_finding *finding =
        expect_only(validate(with_max_size(max_size), input), "input/limit");
    EXPECT(strstr(finding->message, part), "\"%s\" does not mention %s", finding->message, part);
    assert_non_null(strstr(finding->remedy, "--max-size"));
    expect_refused(repair(with_max_size(max_size), input));
}

TEST(the_size_limit_is_exact_in_every_wrapping)
{
    Profile *profile = small_profile();
    for (int i = 0; i < 200; i++)
        add_sample(profile, 1, 1);
    bytes payload = serialize(profile);
    const bytes inputs[] = {
        payload,
        gzip(payload),
        join(gzip(slice(payload, 0, 500)), gzip(slice(payload, 500, payload.size))),
        zstd(payload, true),
        zstd(payload, false),
    };
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        assert_true(proflint_report_ok(repair(with_max_size(payload.size), inputs[i])));
        expect_over_limit(payload.size - 1, inputs[i], text_of("%zu bytes", payload.size - 1));
    }
}

/* The bombs unpack to twice the memory that a run may hold, so one that was unpacked before it was
 * measured would be reported as a lack of memory. */
TEST(a_bomb_is_stopped_at_the_size_limit)
{
    enum {
        MIB = 1 << 20,
        MAX_SIZE = MIB / 2,
        PARTS = 140
    };
    bytes zeros = {NEW(uint8_t, MIB), MIB};
    const bytes parts[] = {gzip(zeros), zstd(zeros, true), zstd(zeros, false)};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        builder bomb = {0};
        for (int j = 0; j < PARTS; j++)
            put(&bomb, parts[i]);
        expect_over_limit(MAX_SIZE, parts[i], "unpacks to more");
        expect_over_limit(MAX_SIZE, built(&bomb), "unpacks to more");
        expect_over_limit(MAX_SIZE, gzip(built(&bomb)), "unpacks to more");
    }

    /* A trailer that understates the size. */
    expect_over_limit(MAX_SIZE, with_byte(parts[0], parts[0].size - 2, 1), "unpacks to more");
}

/* An empty mapping takes two bytes in a file, and over forty in memory. */
TEST(the_memory_limit_is_a_finding_and_the_report_recovers)
{
    enum {
        MAPPING_COUNT = 4000000
    };
    bytes healthy = serialize(small_profile());
    uint8_t *records = NEW(uint8_t, (size_t)2 * MAPPING_COUNT);
    for (size_t i = 0; i < MAPPING_COUNT; i++)
        records[2 * i] = 0x1a;
    bytes input = join(healthy, (bytes){records, (size_t)2 * MAPPING_COUNT});
    expect_over_limit(input.size, input, "memory");

    proflint_report *report = validate(with_max_size(input.size), input);
    assert_int_equal(
        proflint_validate(report, with_max_size(input.size), healthy.data, healthy.size),
        PROFLINT_OK);
    expect_no_findings(report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_size_limit_is_exact_in_every_wrapping),
        CASE(a_bomb_is_stopped_at_the_size_limit),
        CASE(the_memory_limit_is_a_finding_and_the_report_recovers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
