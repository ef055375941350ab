/* Wrappings in any nesting give the profile that is inside. */
#include "support/generate.h"
#include "support/otlp_generate.h"
#include "support/otlp_run.h"
#include "support/wrappings.h"

/* The boundary is the same in every form, and no client nests one in itself. */
static bool can_nest(const wrapping *outer, const char *inner_layers)
{
    return !strstr(outer->layers, "multipart") || !strstr(inner_layers, "multipart");
}

static bytes unpacked(bytes input)
{
    proflint_options *options = new_options();
    proflint_options_set_compression(options, PROFLINT_COMPRESS_NONE);
    const proflint_report *report = repair(options, input);
    expect_ok(report);
    return output_of(report);
}

/* `inside` is the layer that the payload has by itself. */
static void check_pairs(bytes payload, const char *inside, proflint_severity severity)
{
    for (const wrapping *inner = wrappings; inner < wrappings + wrapping_count; inner++) {
        for (const wrapping *outer = wrappings; outer < wrappings + wrapping_count; outer++) {
            if (!can_nest(outer, inner->layers))
                continue;
            bytes input = outer->wrap(inner->wrap(payload));
            const proflint_report *report = validate(NULL, input);
            expect_layers(report, text_of("%s %s%s", outer->layers, inner->layers, inside));
            assert_int_equal(expect_only(report, "input/wrapping")->severity, severity);
            assert_true(same_bytes(unpacked(input), payload));
            expect_no_findings(validate(NULL, output_of(repair(NULL, input))));
        }
    }
}

static void check_pprof_pairs(dice *d)
{
    check_pairs(generate_payload(d), "", PROFLINT_ERROR);
}

static void check_otlp_pairs(dice *d)
{
    bytes payload = encode(generate_otlp(d, 10, WITH_PROFILE_IDS).root);
    bytes line = converted(converting_to("otlp-json", 10), payload);
    bytes record = slice(grpc_frame(payload), 1, payload.size + 5);
    check_pairs(payload, "", PROFLINT_WARNING);
    check_pairs(line, "", PROFLINT_WARNING);
    check_pairs(join(line, line), "", PROFLINT_WARNING);
    check_pairs(join(record, record), " length-prefix", PROFLINT_WARNING);
}

TEST(any_pair_of_wrappings_comes_off)
{
    for_each_seed(3, check_pprof_pairs);
    for_each_seed(1, check_otlp_pairs);
}

static void expect_records(bytes input, uint64_t count)
{
    const proflint_report *report = repair(NULL, input);
    expect_ok(report);
    assert_int_equal(proflint_report_record_count(report), count);
    report = validate(NULL, output_of(report));
    expect_ok(report);
    assert_int_equal(proflint_report_record_count(report), count);
}

static void check_appended_records(dice *d)
{
    bytes payload = encode(generate_otlp(d, 10, WITH_PROFILE_IDS).root);
    bytes line = converted(converting_to("otlp-json", 10), payload);
    const bytes files[] = {line, slice(line, 0, line.size - 1),
                           slice(grpc_frame(payload), 1, payload.size + 5)};
    for (const bytes *file = files; file < files + COUNT_OF(files); file++) {
        bytes reply = http_message("HTTP/1.1 200 OK\r\n", join(*file, *file));
        expect_records(join(*file, *file), 2);
        expect_records(join(reply, reply), 4);
        expect_records(join(gzip(*file), *file), 2);
        expect_records(join(join(gzip(*file), LITERAL("\n")), zstd(*file, false)), 2);
        expect_records(join(join(lz4(*file), LITERAL("200\n")), gzip(*file)), 2);
        expect_records(join(*file, LITERAL("\n")), 1);
        expect_records(join(*file, (bytes){NEW(uint8_t, 10001), 10001}), 1);
    }
}

TEST(files_of_records_can_be_appended_to_each_other)
{
    for_each_seed(3, check_appended_records);
}

static bytes wrap_at_random(dice *d, bytes input, const char **layers)
{
    for (size_t depth = roll_between(d, 1, 4); depth > 0; depth--) {
        const wrapping *next = &wrappings[roll_below(d, wrapping_count)];
        if (!can_nest(next, *layers))
            continue;
        input = next->wrap(input);
        *layers = text_of("%s%s%s", next->layers, **layers ? " " : "", *layers);
    }
    return input;
}

static void check_deep_nesting(dice *d)
{
    bytes payload = generate_payload(d);
    const char *layers = "";
    bytes input = wrap_at_random(d, payload, &layers);
    add_context("%s", layers);
    const proflint_report *report = repair(NULL, input);
    expect_layers(report, layers);
    assert_true(same_bytes(gunzip(output_of(report)), payload));
}

TEST(deeper_nestings_come_off)
{
    for_each_seed(300, check_deep_nesting);
}

/* Whatever happens to the wrapping, a repair that loses nothing has lost nothing. */
static void check_cut_nesting(dice *d)
{
    bytes payload = generate_payload(d);
    const char *layers = "gzip";
    bytes input = wrap_at_random(d, gzip(payload), &layers);
    add_context("%s", layers);
    for (int i = 0; i < 12; i++) {
        size_t size =
            one_in(d, 2) ? roll_below(d, input.size) : input.size - roll_between(d, 1, 24);
        bytes damaged = one_in(d, 3) ? mutate(d, input) : slice(input, 0, size);
        const proflint_report *report = repair(NULL, damaged);
        if (proflint_report_ok(report))
            assert_true(same_bytes(gunzip(output_of(report)), payload));
        else
            expect_refused(report);

        report = repair(options_with(PROFLINT_LOSSY), damaged);
        if (proflint_report_ok(report))
            expect_repaired(report, NULL);
        else
            expect_refused(report);
    }
}

TEST(a_damaged_wrapping_gives_the_profile_or_needs_lossy)
{
    for_each_seed(150, check_cut_nesting);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(any_pair_of_wrappings_comes_off),
        CASE(files_of_records_can_be_appended_to_each_other),
        CASE(deeper_nestings_come_off),
        CASE(a_damaged_wrapping_gives_the_profile_or_needs_lossy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
