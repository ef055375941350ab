/* Seeded legacy profiles: against the real pprof, as people save them, and damaged. */
#include "support/legacy.h"

#include "support/dump.h"
#include "support/peer.h"

static void check_against_pprof(dice *d)
{
    bytes file = generate_legacy(d).content;
    const proflint_report *report = validate(NULL, file);
    assert_string_equal(proflint_report_format(report), "legacy");
    expect_no_findings(report);
    expect_read_as_by_pprof(file);
}

TEST(sound_files_are_read_as_pprof_reads_them)
{
    for_each_seed(60, check_against_pprof);
}

static bytes with_crlf(bytes text)
{
    builder out = {0};
    for (size_t i = 0; i < text.size; i++) {
        put_text(&out, text.data[i] == '\n' ? "\r" : "");
        put_byte(&out, text.data[i]);
    }
    return built(&out);
}

static bytes in_utf16(bytes ascii, bool is_big_endian, bool has_mark)
{
    builder out = {0};
    put_text(&out, !has_mark ? "" : is_big_endian ? "\xfe\xff" : "\xff\xfe");
    for (size_t i = 0; i < ascii.size; i++) {
        put_byte(&out, is_big_endian ? 0 : ascii.data[i]);
        put_byte(&out, is_big_endian ? ascii.data[i] : 0);
    }
    return built(&out);
}

static bytes as_saved(dice *d, legacy_file file)
{
    bytes saved = file.content;
    if (file.is_text && one_in(d, 2))
        saved = with_crlf(saved);
    if (file.is_text && one_in(d, 3))
        saved = in_utf16(saved, one_in(d, 2), !one_in(d, 3));
    else if (file.is_text && one_in(d, 2))
        saved = join(LITERAL("\xef\xbb\xbf"), saved);
    return one_in(d, 2) ? gzip(saved) : saved;
}

static void expect_true_verdict(bytes file)
{
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_add_targets(options, "pprof"), PROFLINT_OK);
    const proflint_report *report = validate(options, file);
    bool is_taken = proflint_report_verdict(report, 0)->verdict != PROFLINT_VERDICT_REJECTED;
    EXPECT(!has_peer() || is_taken == (peer_listing(file) != NULL), "pprof %s\n%.*s\nbut:\n%s",
           is_taken ? "refuses" : "takes", (int)file.size, file.data,
           rendered(report, PROFLINT_STYLE_TEXT));
}

static void check_saved(dice *d)
{
    legacy_file file = generate_legacy(d);
    bytes saved = as_saved(d, file);
    expect_no_findings(validate(NULL, saved));
    assert_true(same_bytes(gunzip(output_of(convert_to_pprof(NULL, file.content))),
                           gunzip(output_of(convert_to_pprof(NULL, saved)))));
    expect_true_verdict(saved);
}

TEST(a_file_as_people_save_it_gives_the_same_profile)
{
    for_each_seed(40, check_saved);
}

/* Its first bytes could be those of a gRPC frame that is cut short. */
TEST(utf16_is_not_taken_for_a_frame)
{
    bytes text = LITERAL("threadcreate profile: total 1\n1 @ 0x4011\n");
    expect_no_findings(validate(NULL, in_utf16(text, true, false)));
}

TEST(a_frame_at_address_zero_is_found)
{
    expect_only(validate(NULL, LITERAL("goroutine profile: total 1\n1 @ 0x4011 0x1\n")),
                "mapping/empty-location");
}

static void check_bad_row(dice *d)
{
    legacy_file file = generate_legacy(d);
    if (file.first_row_offset == 0)
        return;
    bytes head = slice(file.content, 0, file.first_row_offset);
    bytes tail = slice(file.content, head.size, file.content.size);
    bytes damaged = join(head, join(LITERAL("out of memory\n"), tail));
    size_t line = 1;
    for (size_t i = 0; i < head.size; i++)
        line += head.data[i] == '\n';

    const proflint_finding *finding = expect_only(validate(NULL, damaged), "legacy/bad-row");
    assert_string_equal(finding->path, text_of("line %zu", line));
    assert_int_equal(finding->offset, head.size);
    expect_refused(repair(NULL, damaged));
    expect_refused(convert_to_pprof(NULL, damaged));
    assert_true(same_bytes(gunzip(output_of(repair(options_with(PROFLINT_LOSSY), damaged))),
                           gunzip(output_of(repair(NULL, file.content)))));
}

TEST(a_bad_row_is_named_and_costs_only_itself)
{
    for_each_seed(60, check_bad_row);
}

static bytes damage(dice *d)
{
    bytes file = generate_legacy(d).content;
    return one_in(d, 4) ? slice(file, 0, 1 + roll_below(d, file.size)) : mutate(d, file);
}

static void check_verdict(dice *d)
{
    expect_true_verdict(damage(d));
}

TEST(verdicts_on_damaged_files_are_true)
{
    for_each_seed(60, check_verdict);
}

static void check_damaged(dice *d)
{
    bytes file = damage(d);
    proflint_options *options = options_with(PROFLINT_LOSSY);
    assert_int_equal(proflint_options_set_max_loss(options, 100), PROFLINT_OK);
    const proflint_report *report = repair(options, file);
    assert_null(strstr(rendered(report, PROFLINT_STYLE_TEXT), "a bug in proflint"));
    if (output_of(report).data)
        assert_true(proflint_report_ok(validate(NULL, output_of(report))));
    dump_of(NULL, file);
}

TEST(damaged_files_are_repaired_or_refused_and_have_a_dump)
{
    for_each_seed(200, check_damaged);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(sound_files_are_read_as_pprof_reads_them),
        CASE(a_file_as_people_save_it_gives_the_same_profile),
        CASE(utf16_is_not_taken_for_a_frame),
        CASE(a_frame_at_address_zero_is_found),
        CASE(a_bad_row_is_named_and_costs_only_itself),
        CASE(verdicts_on_damaged_files_are_true),
        CASE(damaged_files_are_repaired_or_refused_and_have_a_dump),
    };
    return exit_status_with_peer(cmocka_run_group_tests(tests, NULL, NULL));
}
