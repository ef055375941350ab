/* Editable JSON stands for its input: it has the same findings, and gives the same bytes back. */
#include <stdlib.h>

#include "support/faults.h"
#include "support/generate.h"
#include "support/mutants.h"
#include "support/otlp_generate.h"
#include "support/run.h"
#include "support/shared.h"
#include "support/wrappings.h"

#define HEAD "{\"format\": \"proflint-json\", \"version\": 1,\n"
#define MINIMAL                                                           \
    HEAD "\"profile\": {\"sample_type\": [{\"type\": 1, \"unit\": 2}],\n" \
         "\"sample\": [{\"value\": [\"9007199254740993\"]}],\n"           \
         "\"string_table\": [\"\", \"cpu\", \"nanoseconds\"]}}"

static proflint_report *convert(bytes input, const char *format, proflint_compression compression)
{
    proflint_options *options = new_options();
    proflint_report *report = new_report();
    assert_int_equal(proflint_options_set_output_format(options, format), PROFLINT_OK);
    assert_int_equal(proflint_options_set_compression(options, compression), PROFLINT_OK);
    assert_int_equal(proflint_convert(report, options, exact_copy(input).data, input.size),
                     PROFLINT_OK);
    return report;
}

static bytes converted(bytes input, const char *format)
{
    const proflint_report *report = convert(input, format, PROFLINT_COMPRESS_KEEP);
    EXPECT(proflint_report_ok(report), "%s", rendered(report, PROFLINT_STYLE_TEXT));
    return output_of(report);
}

static const char *as_text(bytes text)
{
    return text_of("%.*s", (int)text.size, (const char *)text.data);
}

static const char *findings_of(const proflint_report *report)
{
    builder list = {0};
    put_text(&list, proflint_report_format(report));
    const proflint_finding *f;
    for (size_t i = 0; (f = proflint_report_finding(report, i)); i++)
        put_text(&list, text_of("\n%s %d %" PRIu64 " %s %" PRIu64 " %s", f->rule, (int)f->severity,
                                f->count, f->path, f->offset, f->message));
    return built_text(&list);
}

static bool is_no_profile(const proflint_report *report)
{
    return find_finding(report, "input/not-a-profile") || find_finding(report, "input/empty") ||
           find_finding(report, "input/limit");
}

/* Returns the JSON; its data is NULL if the input is no profile. */
static bytes check_round_trip(bytes input)
{
    const proflint_options *with_notes = options_with(PROFLINT_NOTES);
    const proflint_report *before = validate(with_notes, input);
    const proflint_report *report = convert(input, "json", PROFLINT_COMPRESS_KEEP);
    if (!proflint_report_ok(report)) {
        EXPECT(is_no_profile(before), "%s", rendered(report, PROFLINT_STYLE_TEXT));
        return (bytes){0};
    }
    bytes json = output_of(report);
    assert_string_equal(findings_of(validate(with_notes, json)), findings_of(before));

    const char *format = proflint_report_format(before);
    if (strstr(rendered(before, PROFLINT_STYLE_JSON), "\"encoding\":\"json\""))
        format = "otlp-json";
    else if (strcmp(format, "pprof") != 0 && strcmp(format, "otlp") != 0)
        return json;
    bytes back = converted(json, format);
    if (same_bytes(back, input))
        return json;
    /* Only compression may have been done anew. */
    assert_non_null(proflint_report_wrapping(before, 0));
    assert_string_equal(findings_of(validate(with_notes, back)), findings_of(before));
    EXPECT(same_bytes(converted(back, "json"), json), "the payload has changed");
    return json;
}

static bytes roll_payload(dice *d)
{
    if (one_in(d, 2))
        return generate_faulty_otlp(d, (int)roll_between(d, 8, NEWEST_LAYOUT), 3).input;
    return one_in(d, 2) ? generate_payload(d) : generate_faulty_profile(d, one_in(d, 2)).input;
}

static void check_damage(dice *d)
{
    bytes input = roll_payload(d);
    assert_null(strstr(as_text(check_round_trip(input)), "\"original\""));
    check_round_trip(mutate(d, input));
    check_round_trip(slice(input, 0, roll_below(d, input.size)));
    check_round_trip(mutate_delivery(d, input));
    check_round_trip(mutate_structure(d, generate_payload(d)));
}

TEST(damaged_inputs_come_back_as_they_were)
{
    for_each_seed(30, check_damage);
}

static void check_slips(dice *d)
{
    bytes json = converted(generate_payload(d), "json");
    for (int i = 0; i < 8; i++) {
        const proflint_report *report = validate(NULL, mutate(d, json));
        const proflint_finding *slip = find_finding(report, "input/editable-json");
        EXPECT(!slip || strncmp(slip->message, "line ", strlen("line ")) == 0, "%s", slip->message);
    }
}

TEST(any_slip_is_read_or_placed)
{
    for_each_seed(20, check_slips);
}

TEST(shared_files_come_back_as_they_were)
{
    static const char *const folders[] = {"cases/pprof", "cases/otlp", "cases/input",
                                          "corpus/pprof", "corpus/otlp"};
    if (!has_shared_folder())
        skip();
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        size_t count = 0;
        for (const char *path; (path = shared_file(folders[i], count)); count++, end_scope()) {
            add_context("%s", path);
            bytes input = read_shared(path);
            if (input.size <= 40000 || getenv("PROFLINT_TEST_SCALE"))
                EXPECT(check_round_trip(input).data || strstr(path, ".md") ||
                           strstr(path, ".tsv") || strstr(path, "svg"),
                       "it was refused");
        }
        assert_true(count > 0);
    }
}

TEST(a_minimal_file_is_a_profile)
{
    bytes payload = LITERAL("\x0a\x04\x08\x01\x10\x02\x12\x0a\x12\x08\x81\x80\x80\x80\x80\x80\x80"
                            "\x10\x32\x00\x32\x03"
                            "cpu\x32\x0bnanoseconds");
    bytes text = LITERAL(MINIMAL);
    builder utf16 = {0};
    put(&utf16, LITERAL("\xff\xfe"));
    for (size_t i = 0; i < text.size; i++)
        put(&utf16, (bytes){(const uint8_t[]){text.data[i], 0}, 2});
    const bytes saved[] = {
        text, gzip(text), built(&utf16),
        join(LITERAL("\xef\xbb\xbf"), replaced(text, LITERAL("\n"), LITERAL("\r\n"))),
        replaced(text, LITERAL("string_table"), LITERAL("stringTable"))};
    for (size_t i = 0; i < COUNT_OF(saved); i++) {
        assert_true(same_bytes(converted(saved[i], "pprof"), payload));
        assert_true(same_bytes(output_of(repair(NULL, saved[i])), payload));
    }
    proflint_report *report = new_report();
    assert_int_equal(proflint_anonymize(report, NULL, text.data, text.size), PROFLINT_OK);
    proflint_report *direct = new_report();
    assert_int_equal(proflint_anonymize(direct, NULL, payload.data, payload.size), PROFLINT_OK);
    assert_true(proflint_report_ok(report));
    assert_true(same_bytes(output_of(report), output_of(direct)));
    assert_non_null(strstr(as_text(converted(payload, "json")), "[\"9007199254740993\"]"));
}

TEST(the_schema_holds_where_the_bytes_do_not_show_it)
{
    const proflint_report *report =
        validate(NULL, LITERAL(HEAD "\"schema\": \"otlp-1.8\", \"profile\": {\"dictionary\": {"
                                    "\"string_table\": [\"\"]}}}"));
    assert_string_equal(proflint_report_layout(report, NULL), "1.8");
    report = validate(NULL, LITERAL(HEAD "\"profile\": {\"period\": 1}}"));
    assert_string_equal(proflint_report_format(report), "pprof");
}

TEST(a_slip_is_refused_with_its_line)
{
    static const char *const slips[][3] = {
        {"\"unit\"", "\"unti\"", "line 2, column 41: ValueType has no key \"unti\""},
        {"\"unit\": 2", "\"unit\": \"ms\"", "line 2, column 49: \"unit\" takes a whole number"},
        {"\"unit\": 2", "\"unit\": [2]", "\"unit\" takes a whole number of up to 64 bits, not an"},
        {"\"unit\": 2", "\"type\": 2", "line 2, column 41: \"type\" comes twice"},
        {"993\"", "9930000\"", "line 3, column 23: \"value\" takes a whole number"},
        {"9007199254740993", "9223372036854775808",
         "line 3, column 23: \"value\" takes a number from -9223372036854775808 to 92233720368547"},
        {"9007199254740993", "0xffffffffffffffff", "\"value\" takes a number from"},
        {"9007199254740993", "-9223372036854775809", "\"value\" takes a number from"},
        {"{\"value", "{\"location_id\": [-1], \"value", "\"location_id\" takes a number from 0 to"},
        {"{\"value", "{\"@length\": -1, \"value", "\"@length\" takes a number from 0 to"},
        {"]}}", "], \"location\": [{\"address\": -1}]}}", "\"address\" takes a number from 0 to"},
        {"]}}", "], \"location\": [{\"is_folded\": 2}]}}", "takes a number from 0 to 1, not 2"},
        {"\"cpu\"", "7", "line 4, column 22: \"string_table\" takes a string, not 7"},
        {"\"cpu\",", "\"cpu\"", "line 4, column 28: expected ',' or ']'"},
        {"cpu", "caf\xe9", "line 4, column 26: the text is not UTF-8"},
        {"1,\n", "2, \"new\": 0,\n", "the file has version 2"},
        {"\"profile\"", "\"profil\"", "line 2, column 1: the file has no key \"profil\""},
        {"]}}", "]}", "the text ends before its object does"},
    };
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        bytes text = replaced(LITERAL(MINIMAL), bytes_of(slips[i][0]), bytes_of(slips[i][1]));
        const char *said = expect_only(validate(NULL, text), "input/editable-json")->message;
        EXPECT(strstr(said, slips[i][2]), "%s", said);
        expect_refused(convert(text, "pprof", PROFLINT_COMPRESS_KEEP));
    }
}

static bytes with_name_index(const char *index)
{
    return bytes_of(text_of(HEAD "\"schema\": \"otlp-1.10\", \"profile\": {\"dictionary\": {"
                                 "\"function_table\": [{\"name_strindex\": %s}]}}}",
                            index));
}

TEST(a_narrow_field_takes_a_wide_number_only_as_bits)
{
    static const char *const kept[] = {"2147483647", "-2147483648", "{\"@bits\": \"0x80000000\"}"};
    static const char *const refused[] = {"2147483648", "-2147483649", "4294967297"};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        bytes again = converted(with_name_index(kept[i]), "json");
        assert_non_null(strstr(as_text(again), text_of("\"name_strindex\": %s", kept[i])));
        assert_non_null(
            strstr(expect_only(validate(NULL, with_name_index(refused[i])), "input/editable-json")
                       ->message,
                   "from -2147483648 to 2147483647"));
    }
}

static const proflint_report *convert_with(proflint_options *options, bytes input,
                                           const char *format)
{
    proflint_report *report = new_report();
    assert_int_equal(proflint_options_set_output_format(options, format), PROFLINT_OK);
    assert_int_equal(proflint_convert(report, options, input.data, input.size), PROFLINT_OK);
    return report;
}

static bool is_unmended(const proflint_report *report)
{
    return strstr(rendered(report, PROFLINT_STYLE_JSON), "\"unmended\":true");
}

TEST(an_option_that_mends_does_so_on_the_way_back)
{
    bytes json =
        replaced(LITERAL(MINIMAL), LITERAL("{\"value"), LITERAL("{\"location_id\": [7], \"value"));
    proflint_options *asking[] = {options_with(PROFLINT_COMPACT), options_with(PROFLINT_LOSSY),
                                  options_with(PROFLINT_ANNOTATE), new_options()};
    assert_int_equal(proflint_options_select(asking[3], "index/unused-entry"), PROFLINT_OK);
    assert_true(is_unmended(convert_with(new_options(), json, "pprof")));
    for (size_t i = 0; i < COUNT_OF(asking); i++) {
        const proflint_report *report = convert_with(asking[i], json, "pprof");
        assert_false(is_unmended(report));
        assert_true(
            same_bytes(output_of(report),
                       output_of(convert_with(asking[i], converted(json, "pprof"), "pprof"))));
        assert_true(is_unmended(convert_with(asking[i], json, "json")));
    }
    assert_int_equal(proflint_options_drop_label(asking[0], "user"), PROFLINT_OK);
    expect_refused(convert_with(asking[0], json, "json"));
}

TEST(folded_text_is_not_said_to_keep_its_faults)
{
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_input_format(options, "folded"), PROFLINT_OK);
    const proflint_report *report = convert_with(options, LITERAL("a 1\nb\nc 0.5\n"), "json");
    assert_false(is_unmended(report));
    assert_non_null(strstr(rendered(report, PROFLINT_STYLE_TEXT), "rows that cannot be read"));
}

TEST(an_edit_outranks_the_order_and_the_original)
{
    bytes ordered = replaced(LITERAL(MINIMAL), LITERAL("]}}"),
                             LITERAL("], \"@order\": \"string_table sample*5 string_table\"}}"));
    assert_non_null(strstr(as_text(converted(converted(ordered, "pprof"), "json")),
                           "\"string_table sample string_table*2 sample_type\""));

    bytes payload = converted(LITERAL(MINIMAL), "pprof");
    bytes json = converted(base64(gzip(payload)), "json");
    expect_finding(validate(NULL, json), "input/wrapping");
    bytes edited = replaced(json, LITERAL("\"cpu\""), LITERAL("\"gpu\""));
    assert_true(same_bytes(gunzip(converted(edited, "pprof")),
                           replaced(payload, LITERAL("cpu"), LITERAL("gpu"))));
    assert_true(same_bytes(output_of(convert(json, "pprof", PROFLINT_COMPRESS_NONE)), payload));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(damaged_inputs_come_back_as_they_were),
        CASE(any_slip_is_read_or_placed),
        CASE(shared_files_come_back_as_they_were),
        CASE(a_minimal_file_is_a_profile),
        CASE(the_schema_holds_where_the_bytes_do_not_show_it),
        CASE(a_slip_is_refused_with_its_line),
        CASE(a_narrow_field_takes_a_wide_number_only_as_bits),
        CASE(an_option_that_mends_does_so_on_the_way_back),
        CASE(folded_text_is_not_said_to_keep_its_faults),
        CASE(an_edit_outranks_the_order_and_the_original),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
