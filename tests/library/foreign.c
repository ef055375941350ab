/* What is no profile is named, with what to do about it. */
#include "support/run.h"
#include "support/wrappings.h"

TEST(each_kind_is_named_bare_and_wrapped)
{
    const struct {
        bytes input;
        const char *name;
    } kinds[] = {
        {LITERAL("<?xml version=\"1.0\"?>\n<!DOCTYPE svg PUBLIC \"-//W3C//DTD SVG 1.1//EN\">"),
         "SVG"},
        {LITERAL("\xef\xbb\xbf<!DOCTYPE HTML>\n<title>Sign in</title>"), "HTML"},
        {LITERAL("<HTML><BODY>Acc\xe8s refus\xe9</BODY></HTML>"), "HTML"},
        {LITERAL("\nprofile duration exceeds server's WriteTimeout\nsecond line"),
         "\"profile duration exceeds server's WriteTimeout\""},
        {LITERAL("\x1b[31mconnection refused\x1b[0m by the server"), "\"\\x1b[31mconnection"},
        {LITERAL("upload failed; the status was 500"), "text, not a profile"},
        {LITERAL("FLR\0\0\2\0\1\0\0\0\0\0\1\2\3 and more of it"), "JFR"},
        {LITERAL("PERFILE2h\0\0\0\0\0\0\0\x88\0\0\0\0\0\0\0"), "perf.data"},
        {LITERAL("go 1.22 trace\0\0\0\1\2\3\4\5\6\7\x08"), "Go execution trace"},
        {LITERAL("\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\2\0>\0"), "executable"},
        {LITERAL("\xcf\xfa\xed\xfe\x0c\0\0\1\0\0\0\0\2\0\0\0"), "executable"},
        {LITERAL("MZ\x90\0\3\0\0\0\4\0\0\0\xff\xff\0\0"), "executable"},
        {LITERAL("--- symbol\nbinary=app\n0x0000000000401000 main\n---\n--- heap\nheap_v2/1\n"),
         "jeprof --raw"},
        {LITERAL("main 3\r\nmain;serve;(*T).decode 90\r\n"), "folded"},
    };
    bytes (*const wraps[])(bytes) = {exact_copy, gzip, zlib, chunked};
    for (size_t i = 0; i < COUNT_OF(kinds) * COUNT_OF(wraps); i++) {
        bytes input = wraps[i % COUNT_OF(wraps)](kinds[i / COUNT_OF(wraps)].input);
        const char *name = kinds[i / COUNT_OF(wraps)].name;
        const proflint_report *report = validate(NULL, input);
        const proflint_finding *finding = expect_only(report, "input/not-a-profile");
        EXPECT(strstr(finding->message, name), "\"%s\" does not say %s", finding->message, name);
        assert_non_null(finding->remedy);
        assert_string_equal(proflint_report_format(report), "unknown");
    }
}

TEST(a_legacy_profile_after_other_text_is_not_called_an_unread_format)
{
    bytes input = LITERAL("Defaulted container \"app\"\ngoroutine profile: total 1\n1 @ 0x4011\n");
    assert_string_equal(expect_only(validate(NULL, input), "input/not-a-profile")->message,
                        "this is a legacy text profile with a damaged or misplaced header");
}

/* Base64 can spell them, but what it would decode to is nothing. */
TEST(words_are_not_taken_for_base64)
{
    const proflint_report *report = validate(NULL, LITERAL("Service Temporarily Unavailable\n"));
    expect_layers(report, "");
    assert_non_null(strstr(expect_only(report, "input/not-a-profile")->message, "Temporarily"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(each_kind_is_named_bare_and_wrapped),
        CASE(a_legacy_profile_after_other_text_is_not_called_an_unread_format),
        CASE(words_are_not_taken_for_base64)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
