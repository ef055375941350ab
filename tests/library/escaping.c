/* Text from a profile, or a file's name, stays text in a terminal and in JSON. */
#include <stdlib.h>

#include "support/faults.h"
#include "support/generate.h"
#include "support/json.h"
#include "support/run.h"

/* A terminal command, a forged line, JSON's and printf's syntax, a C1 control, a line separator and
 * a stray byte. */
#define HOSTILE "<\x1b]0;x\a\r\nforged\"}\\%s%n\xc2\x9b\xe2\x80\xa8\xff>"
#define ESCAPED "<\\x1b]0;x\\x07\\x0d\\x0aforged\"}\\%s%n\\xc2\\x9b\\xe2\\x80\\xa8\\xff>"

static void expect_harmless(const char *text)
{
    static const char *const threats[] = {"\x1b]",    "\a",           "\r",  "\nforged",
                                          "\xc2\x9b", "\xe2\x80\xa8", "\xff"};
    for (size_t i = 0; i < COUNT_OF(threats); i++)
        EXPECT(!strstr(text, threats[i]), "threat %zu got through:\n%s", i,
               proflint_render_text(text));
}

static void check_report(const proflint_report *report)
{
    expect_harmless(rendered(report, PROFLINT_STYLE_TEXT));
    expect_harmless(rendered(report, PROFLINT_STYLE_COLOR));
    assert_null(strchr(rendered(report, PROFLINT_STYLE_TEXT), '\x1b'));

    const char *json = rendered(report, PROFLINT_STYLE_JSON);
    expect_harmless(json);
    assert_ptr_equal(strchr(json, '\n'), json + strlen(json) - 1);
    int count = 0;
    for (const cJSON *item = member(parse_json(json), "findings")->child; item; item = item->next) {
        const proflint_finding *finding = proflint_report_finding(report, (size_t)count++);
        assert_string_equal(member_text(item, "message"), finding->message);
        expect_harmless(finding->message);
    }
    assert_null(proflint_report_finding(report, (size_t)count));
}

static void check_hostile_strings(dice *d)
{
    Profile *profile = parse(generate_faulty_profile(d, one_in(d, 4)).input);
    EACH (i, strings(profile))
        if (strings(profile).at[i].size > 0)
            strings(profile).at[i] =
                upb_StringView_FromString(text_of("%s%s", HOSTILE, string_at(profile, (int64_t)i)));
    proflint_options *options = options_with(PROFLINT_NOTES);
    proflint_options_set_switch(options, PROFLINT_LOSSY, one_in(d, 2));
    check_report(validate(options, serialize(profile)));
    check_report(repair(options, serialize(profile)));
}

TEST(no_finding_lets_a_hostile_string_through)
{
    for_each_seed(120, check_hostile_strings);
}

TEST(a_quoted_string_is_shown_whole_and_escaped)
{
    Profile *profile = small_profile();
    bytes name = LITERAL("\0" HOSTILE);
    strings(profile).at[3] = upb_StringView_FromDataAndSize((const char *)name.data, name.size);
    const proflint_report *report = validate(NULL, serialize(profile));
    expect_only(report, "strings/invalid-utf8");
    assert_non_null(strstr(rendered(report, PROFLINT_STYLE_TEXT), "\\x00" ESCAPED));
    check_report(report);
}

TEST(an_input_that_is_no_profile_is_quoted_safely)
{
    const proflint_report *report = validate(NULL, LITERAL("error: the server says " HOSTILE));
    expect_only(report, "input/not-a-profile");
    check_report(report);
}

TEST(file_names_are_escaped)
{
    assert_string_equal(release_with_scope(proflint_render_text(HOSTILE), free), ESCAPED);
    Profile *profile = small_profile();
    add_sample(profile, 77, 5);
    const proflint_report *report = repair(NULL, serialize(profile));
    const char *text = release_with_scope(
        proflint_render_report(report, PROFLINT_STYLE_TEXT, HOSTILE, HOSTILE), free);
    expect_harmless(text);
    assert_non_null(strstr(text, ESCAPED));

    /* A program needs the name itself, so JSON's own escapes carry all that they can. */
    const cJSON *json = parse_json(release_with_scope(
        proflint_render_report(report, PROFLINT_STYLE_JSON, "a\"\n\\", "b\xff"), free));
    assert_string_equal(member_text(json, "input"), "a\"\n\\");
    assert_string_equal(member_text(json, "output"), "b\\xff");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(no_finding_lets_a_hostile_string_through),
        CASE(a_quoted_string_is_shown_whole_and_escaped),
        CASE(an_input_that_is_no_profile_is_quoted_safely),
        CASE(file_names_are_escaped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
