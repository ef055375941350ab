/* Compression: sound, layered, cut and corrupt. */
#include "support/generate.h"
#include "support/run.h"
#include "support/wrappings.h"

enum {
    GZIP_TRAILER = 8,
};

/* With tens of thousands of samples it is larger than any window of the decoders. */
static bytes payload_of(int sample_count)
{
    Profile *profile = small_profile();
    for (int i = 1; i <= sample_count; i++)
        add_sample(profile, 1, i);
    return serialize(profile);
}

/* The one finding is `rule`, and repair gives the payload in one layer of gzip. */
static void expect_rewrapped(bytes input, const char *rule, bytes payload)
{
    assert_int_equal(expect_only(validate(NULL, input), rule)->fix, PROFLINT_FIX_SAFE);
    const proflint_report *report = repair(NULL, input);
    expect_repaired(report, NULL);
    assert_non_null(find_fix(report, rule));
    assert_int_equal(output_of(report).data[0], 0x1f);
    assert_true(same_bytes(gunzip(output_of(report)), payload));
}

static void expect_hopeless(bytes input, const char *rule)
{
    assert_int_equal(expect_only(validate(NULL, input), rule)->severity, PROFLINT_ERROR);
    expect_refused(repair(options_with(PROFLINT_LOSSY), input));
}

static void expect_cut(bytes input)
{
    assert_int_equal(expect_finding(validate(NULL, input), "input/truncated")->severity,
                     PROFLINT_ERROR);
    expect_refused(repair(NULL, input));
}

static const int sizes[] = {3, 30000};

TEST(gzip_of_several_members_is_healthy)
{
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        bytes payload = payload_of(sizes[i]);
        bytes head = join(gzip(slice(payload, 0, 7)), gzip(LITERAL("")));
        bytes input = join(head, gzip(slice(payload, 7, payload.size)));
        expect_no_findings(validate(NULL, input));
        expect_layers(validate(NULL, input), "gzip");
        assert_true(same_bytes(output_of(repair(NULL, input)), input));

        proflint_options *options = new_options();
        proflint_options_set_compression(options, PROFLINT_COMPRESS_NONE);
        assert_true(same_bytes(output_of(repair(options, input)), payload));
    }
}

TEST(zstd_in_any_framing_becomes_gzip)
{
    bytes skippable = LITERAL("\x50\x2a\x4d\x18\x02\x00\x00\x00xx");
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        bytes payload = payload_of(sizes[i / 2]);
        bool declares = i % 2;
        bytes whole = zstd(payload, declares);
        bytes in_two =
            join(zstd(slice(payload, 0, 7), declares), zstd(slice(payload, 7, payload.size), true));
        expect_layers(validate(NULL, whole), "zstd");
        expect_rewrapped(whole, "input/wrapping", payload);
        expect_rewrapped(in_two, "input/wrapping", payload);
        expect_rewrapped(join(skippable, whole), "input/wrapping", payload);
    }
}

TEST(nested_layers_are_peeled_up_to_a_limit)
{
    bytes payload = payload_of(3);
    bytes mixed = gzip(zstd(gzip(gzip(payload)), false));
    expect_layers(validate(NULL, mixed), "gzip zstd gzip gzip");
    expect_rewrapped(mixed, "input/wrapping", payload);

    bytes input = gzip(payload);
    for (int layers = 2; layers <= 8; layers++) {
        input = gzip(input);
        expect_rewrapped(input, "input/wrapping", payload);
    }
    expect_hopeless(gzip(input), "input/limit");

    proflint_options *options = new_options();
    proflint_options_set_limit(options, PROFLINT_MAX_LAYERS, 9);
    expect_only(validate(options, gzip(input)), "input/wrapping");
    proflint_options_set_limit(options, PROFLINT_MAX_LAYERS, 1);
    assert_non_null(
        strstr(expect_only(validate(options, base64(gzip(payload))), "input/limit")->remedy,
               "--max-layers"));
}

TEST(the_output_is_compressed_as_asked)
{
    bytes payload = payload_of(3);
    proflint_options *options = new_options();
    proflint_options_set_compression(options, PROFLINT_COMPRESS_GZIP);
    const proflint_report *report = repair(options, payload);
    assert_true(proflint_report_changed(report));
    expect_layers(validate(NULL, output_of(report)), "gzip");
    assert_true(same_bytes(gunzip(output_of(report)), payload));

    proflint_options_set_compression(options, PROFLINT_COMPRESS_ZSTD);
    expect_refused(repair(options, payload));
}

/* Shorter than its magic number, a stream cannot be recognised. */
TEST(gzip_cut_at_any_length_is_found)
{
    size_t whole = gzip(payload_of(40)).size;
    for (size_t size = 2; size < whole; size++) {
        add_context("%zu of %zu bytes", size, whole);
        bytes cut = slice(gzip(payload_of(40)), 0, size);
        if (size >= whole - GZIP_TRAILER)
            expect_rewrapped(cut, "input/truncated", payload_of(40));
        else
            expect_cut(cut);
        end_scope();
    }
}

TEST(zstd_cut_at_any_length_is_found)
{
    for (int declares = 0; declares < 2; declares++) {
        size_t whole = zstd(payload_of(20), declares).size;
        for (size_t size = 4; size < whole; size++) {
            add_context("%zu of %zu bytes", size, whole);
            expect_cut(slice(zstd(payload_of(20), declares), 0, size));
            end_scope();
        }
    }
}

static bytes flip(bytes input, size_t from_end)
{
    size_t at = input.size - from_end;
    return with_byte(input, at, input.data[at] ^ 0x10);
}

TEST(a_bad_checksum_is_kept_only_as_a_total_loss)
{
    bytes payload = payload_of(3);
    proflint_options *anything = options_with(PROFLINT_LOSSY);
    proflint_options_set_max_loss(anything, 100);
    for (size_t from_end = 1; from_end <= GZIP_TRAILER; from_end++) {
        bytes input = flip(gzip(payload), from_end);
        if (from_end <= GZIP_TRAILER / 2) {
            expect_rewrapped(input, "input/bad-checksum", payload);
            continue;
        }
        expect_hopeless(input, "input/bad-checksum");
        const proflint_report *report = repair(anything, input);
        expect_repaired(report, anything);
        assert_string_equal(proflint_report_total(report, 0)->lost, "6");
    }
    const bytes others[] = {zstd(payload, true), zstd(payload, false), lz4(payload), zlib(payload)};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        expect_finding(validate(NULL, flip(others[i], 1)), "input/bad-checksum");
        expect_refused(repair(options_with(PROFLINT_LOSSY), flip(others[i], 1)));
    }
}

TEST(padding_after_a_plain_payload_is_dropped)
{
    bytes payload = payload_of(3);
    const bytes tails[] = {LITERAL("\n"), LITERAL("\r\n"), LITERAL("  \n\n"), LITERAL("\0"),
                           LITERAL("\0\0\0\0")};
    for (size_t i = 0; i < COUNT_OF(tails); i++) {
        expect_only(validate(NULL, join(payload, tails[i])), "input/trailing-bytes");
        assert_true(same_bytes(output_of(repair(NULL, join(payload, tails[i]))), payload));
    }
}

TEST(trailing_bytes_are_dropped)
{
    bytes payload = payload_of(3);
    const bytes tails[] = {LITERAL("\n"), LITERAL("\x1f"), LITERAL("\0\0\0\0\0\0\0\0"),
                           LITERAL("HTTP/1.1 200 OK\r\n")};
    for (size_t i = 0; i < COUNT_OF(tails); i++) {
        expect_rewrapped(join(gzip(payload), tails[i]), "input/trailing-bytes", payload);
        const proflint_report *report = repair(NULL, join(zstd(payload, true), tails[i]));
        assert_non_null(find_fix(report, "input/trailing-bytes"));
        assert_true(same_bytes(gunzip(output_of(report)), payload));
    }
}

TEST(a_stream_of_nothing_is_empty)
{
    expect_hopeless(gzip(LITERAL("")), "input/empty");
    expect_hopeless(zstd(LITERAL(""), true), "input/empty");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(gzip_of_several_members_is_healthy),
        CASE(zstd_in_any_framing_becomes_gzip),
        CASE(nested_layers_are_peeled_up_to_a_limit),
        CASE(the_output_is_compressed_as_asked),
        CASE(gzip_cut_at_any_length_is_found),
        CASE(zstd_cut_at_any_length_is_found),
        CASE(a_bad_checksum_is_kept_only_as_a_total_loss),
        CASE(padding_after_a_plain_payload_is_dropped),
        CASE(trailing_bytes_are_dropped),
        CASE(a_stream_of_nothing_is_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
