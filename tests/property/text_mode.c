/* Bytes that were handled as text are restored exactly, or not at all. */
#include <iconv.h>

#include "support/generate.h"
#include "support/otlp_generate.h"
#include "support/otlp_run.h"
#include "support/wrappings.h"

static bytes recoded(bytes input, const char *from, const char *to)
{
    iconv_t converter = iconv_open(to, from);
    assert_int_not_equal((intptr_t)converter, -1);
    size_t room = 4 * input.size + 4;
    size_t left = room;
    char *output = NEW(char, room);
    size_t result =
        iconv(converter, &(char *){(char *)input.data}, &input.size, &(char *){output}, &left);
    iconv_close(converter);
    assert_int_equal(result, 0);
    return (bytes){(const uint8_t *)output, room - left};
}

static bytes through_terminal(bytes input)
{
    return replaced(input, LITERAL("\n"), LITERAL("\r\n"));
}

static void expect_restored(bytes input, bytes payload)
{
    const proflint_report *report = repair(NULL, input);
    expect_repaired(report, NULL);
    assert_int_equal(find_fix(report, "input/text-mangled")->fix, PROFLINT_FIX_INFERRED);
    assert_true(same_bytes(gunzip(output_of(report)), payload));
    expect_refused(repair(options_with(PROFLINT_NO_INFER), input));
}

static void check_reversible(dice *d)
{
    bytes payload = generate_payload(d);
    const bytes files[] = {payload, gzip(payload), lz4(payload)};
    bytes file = PICK(d, files);
    if (memchr(file.data, '\n', file.size)) {
        expect_restored(through_terminal(file), payload);
        expect_restored(through_terminal(through_terminal(file)), payload);
        expect_restored(gzip(through_terminal(file)), payload);
    }
    expect_restored(join(LITERAL("\xef\xbb\xbf"), file), payload);
    expect_restored(recoded(gzip(payload), "ISO-8859-1", "UTF-8"), payload);
    expect_restored(recoded(through_terminal(gzip(payload)), "CP437", "UTF-16"), payload);
    expect_restored(recoded(base64(file), "ASCII", one_in(d, 2) ? "UTF-16" : "UTF-16BE"), payload);
}

TEST(what_can_be_undone_is)
{
    for_each_seed(60, check_reversible);
}

static void expect_destroyed(bytes input, const char *cause)
{
    const proflint_finding *finding = expect_only(validate(NULL, input), "input/text-mangled");
    EXPECT(strstr(finding->message, cause), "\"%s\" does not say %s", finding->message, cause);
    assert_non_null(strstr(finding->remedy, "fetch it again"));
    expect_refused(repair(options_with(PROFLINT_LOSSY), input));
}

static void check_destroyed(dice *d)
{
    bytes payload = generate_payload(d);
    bytes file = one_in(d, 2) ? gzip(payload) : join(payload, LITERAL("\x60\x80\x80\x01"));
    builder text = {0};
    for (size_t i = 0; i < file.size; i++)
        put(&text, file.data[i] < 0x80 ? slice(file, i, i + 1) : LITERAL("\xef\xbf\xbd"));
    expect_destroyed(built(&text), "U+FFFD");
    expect_destroyed(join(form_part("profile", built(&text)), FORM_END), "U+FFFD");
    expect_destroyed(recoded(built(&text), "UTF-8", "UTF-16"), "U+FFFD");

    /* PowerShell splits at either character, and joins the lines with both. */
    bytes lines = join(gzip(payload), gzip(LITERAL("\r")));
    if (memchr(lines.data, '\r', lines.size))
        expect_destroyed(recoded(through_terminal(replaced(lines, LITERAL("\r"), LITERAL("\n"))),
                                 "CP437", "UTF-16"),
                         "PowerShell");
}

TEST(what_cannot_is_named)
{
    for_each_seed(40, check_destroyed);
}

static void check_json(dice *d)
{
    bytes line = converted(converting_to("otlp-json", 10),
                           encode(generate_otlp(d, 10, WITH_PROFILE_IDS).root));
    bytes text = one_in(d, 2) ? line : join(line, line);
    expect_no_findings(validate(NULL, join(LITERAL("\xef\xbb\xbf"), through_terminal(text))));
    bytes wide_text = recoded(text, "UTF-8", one_in(d, 2) ? "UTF-16" : "UTF-16LE");
    expect_only(validate(NULL, wide_text), "input/text-mangled");
    assert_true(same_bytes(output_of(repair(NULL, wide_text)), text));
}

TEST(json_is_text_and_only_its_encoding_matters)
{
    for_each_seed(10, check_json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(what_can_be_undone_is), CASE(what_cannot_is_named),
                                       CASE(json_is_text_and_only_its_encoding_matters)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
