/* The dump: its lines, its marks and its bounds. */
#include "support/dump.h"

#include "support/generate.h"

TEST(a_small_profile_in_full)
{
    bytes input = LITERAL("\x0a\x04\x08\x01\x10\x02"                 /* a sample type */
                          "\x12\x06\x0a\x02\x07\x09\x10\x05"         /* a sample */
                          "\x22\x08\x08\x07\x18\x10\x22\x02\x08\x03" /* location 7 */
                          "\x2a\x04\x08\x03\x10\x03"                 /* function 3 */
                          "\x32\x00\x32\x03"
                          "cpu"
                          "\x32\x05"
                          "count"
                          "\x32\x04"
                          "a\"\\\n"
                          "\xa0\x06\x2a");
    assert_string_equal(dump_of(NULL, gzip(input)).text,
                        "format: pprof\n"
                        "layers: gzip\n"
                        "offsets: bytes of the payload, after unpacking\n"
                        "\n"
                        "       0  sample_type[0]\n"
                        "       2    type: 1 -> \"cpu\"\n"
                        "       4    unit: 2 -> \"count\"\n"
                        "       6  sample[0]\n"
                        "       8    location_id\n"
                        "      10      [0]: 7 -> location[0] \"a\\\"\\\\\\x0a\" at 0x10\n"
                        "      11      [1]: 9 -> no such location\n"
                        "!!            ^ error[index/dangling-location]: there is no location 9 "
                        "(at sample[0].location_id[1])\n"
                        "      12    value[0]: 5 (cpu/count)\n"
                        "      14  location[0]\n"
                        "      16    id: 7\n"
                        "      18    address: 0x10\n"
                        "      20    line[0]\n"
                        "      22      function_id: 3 -> function[0] \"a\\\"\\\\\\x0a\"\n"
                        "      24  function[0]\n"
                        "      26    id: 3\n"
                        "      28    name: 3 -> \"a\\\"\\\\\\x0a\"\n"
                        "      30  string_table[0]: \"\"\n"
                        "      32  string_table[1]: \"cpu\"\n"
                        "      37  string_table[2]: \"count\"\n"
                        "      44  string_table[3]: \"a\\\"\\\\\\x0a\"\n"
                        "      50  field 100: varint 42 (unknown)\n"
                        "\n"
                        "findings:\n"
                        "  error[index/dangling-location]: 1\n");
}

TEST(a_root_cause_is_shown_as_written)
{
    Profile *profile = small_profile();
    add_sample(profile, 1, 5);
    size_t count = strings(profile).count;
    memmove(strings(profile).at, strings(profile).at + 1, (count - 1) * sizeof(upb_StringView));
    PB(Profile_resize_string_table)(profile, count - 1, scope_arena());
    dump shown = dump_of(NULL, serialize(profile));
    expect_in(shown, "type: 1 -> \"nanoseconds\"\n");
    expect_in(shown, "name: 3 -> no such string\n");
    expect_only(shown.report, "strings/zero-not-empty");
}

TEST(marks_have_a_limit_that_can_be_raised)
{
    Profile *profile = small_profile();
    for (uint64_t i = 0; i < 1200; i++)
        add_sample(profile, 100 + i, 1);
    dump shown = dump_of(NULL, serialize(profile));
    assert_int_equal(count_in(shown, "^ error"), 1000);
    expect_in(shown, "there is no location 1099 (at sample[999].location_id[0])");
    expect_in(shown, "1200, of which 200 not marked\nmarks were left out; raise --max-findings");

    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_limit(options, PROFLINT_MAX_FINDINGS, 1200), PROFLINT_OK);
    shown = dump_of(options, serialize(profile));
    assert_int_equal(count_in(shown, "^ error"), 1200);
    assert_int_equal(count_in(shown, "--max-findings"), 0);
}

TEST(a_shared_string_is_written_whole_once)
{
    enum {
        LENGTH = 1 << 20,
        USERS = 2000
    };
    Profile *profile = small_profile();
    PB(Function_set_name)
    (functions(profile).at[0], add_string(profile, text_of("%0*d", LENGTH, 7)));
    for (int i = 0; i < USERS; i++)
        add_sample(profile, 1, 1);
    dump shown = dump_of(NULL, serialize(profile));
    assert_in_range(shown.size, LENGTH, LENGTH + USERS * 400);
    assert_int_equal(count_in(shown, "0...0"), USERS + 2);
    expect_in(shown, text_of(": \"%0*d\"\n", LENGTH, 7));
    assert_in_range(shown.largest_chunk, 1, 128 << 10);
}

TEST(what_is_no_profile_is_shown_in_part)
{
    enum {
        SIZE = 1 << 20
    };
    dump shown = dump_of(NULL, (bytes){NEW(uint8_t, SIZE), SIZE});
    assert_non_null(strstr(line_at(shown, 16), "16  00 00 00"));
    expect_in(shown, "512  ... 1048064 bytes not shown");

    shown = dump_of(NULL, bytes_of(text_of("404 page not found\n%*s", SIZE, "")));
    expect_in(shown, "0  | 404 page not found\n");
    assert_in_range(shown.size, 1, 8 << 10);
    expect_in(dump_of(NULL, LITERAL("")), "error[input/empty]");
}

TEST(broken_json_is_shown_around_its_fault)
{
    const char *text = text_of("{\"resourceProfiles\": [%*s{} oops%*s]}", 50000, "", 50000, "");
    dump shown = dump_of(NULL, bytes_of(text));
    assert_non_null(
        strstr(line_at(shown, expect_only(shown.report, "input/bad-json")->offset), "oops"));
    assert_int_equal(count_in(shown, "bytes not shown"), 2);
}

TEST(json_records_have_offsets_in_the_text)
{
    const char *record = "{\"resourceProfiles\": [{\"schemaUrl\": \"x\", \"extra\": [1]}]}\n";
    const char *text = text_of("%s%s", record, record);
    dump shown = dump_of(NULL, bytes_of(text));
    size_t second = strlen(record);
    size_t url = second + (size_t)(strstr(record, "\"schemaUrl") - record);
    expect_in(shown, "encoding: json\n");
    expect_in(shown, text_of("\nrecord[1]: %zu bytes", second - 1));
    expect_in(shown, text_of(" %zu    schemaUrl: \"x\"\n", url));
    assert_int_equal(count_in(shown, "\"extra\": [1] (unknown)"), 2);
}

static ptrdiff_t read_nothing(void *context, void *buffer, size_t size)
{
    (void)context, (void)buffer, (void)size;
    return 0;
}

static bool refuse_to_write(void *context, const char *name, const void *data, size_t size)
{
    (void)context, (void)name, (void)data, (void)size;
    return false;
}

TEST(failures_are_passed_on)
{
    proflint_report *report = new_report();
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_view(options, "dump"), PROFLINT_OK);
    assert_int_equal(
        proflint_run_stream(report, options, PROFLINT_SHOW, read_nothing, refuse_to_write, NULL, 0),
        PROFLINT_WRITE_FAILED);
    assert_int_equal(proflint_run_stream(report, NULL, PROFLINT_SHOW, read_nothing, NULL, NULL, 0),
                     PROFLINT_BAD_ARGUMENT);
    assert_int_equal(proflint_options_set_view(options, "dumb"), PROFLINT_BAD_ARGUMENT);
    assert_non_null(strstr(proflint_options_error(options), "dump"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_small_profile_in_full),
        CASE(a_root_cause_is_shown_as_written),
        CASE(marks_have_a_limit_that_can_be_raised),
        CASE(a_shared_string_is_written_whole_once),
        CASE(what_is_no_profile_is_shown_in_part),
        CASE(broken_json_is_shown_around_its_fault),
        CASE(json_records_have_offsets_in_the_text),
        CASE(failures_are_passed_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
