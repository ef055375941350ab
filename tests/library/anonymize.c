/* Anonymizing keeps the findings, and none of the text. */
#include <glob.h>

#include "support/dump.h"
#include "support/shared.h"

enum {
    SHORTEST_TELLING = 5,
    LARGEST_FILE = 48 << 10,
    MOST_NAMES = 300,
};

/* Every text that must go has this in it. */
#define SECRET "Secret"

static bool contains(bytes whole, bytes part)
{
    for (size_t at = 0; at + part.size <= whole.size; at++)
        if (whole.data[at] == part.data[0] && memcmp(whole.data + at, part.data, part.size) == 0)
            return true;
    return false;
}

static proflint_report *anonymize(const proflint_options *options, bytes input)
{
    proflint_report *report = new_report();
    input = exact_copy(input);
    assert_int_equal(proflint_anonymize(report, options, input.data, input.size), PROFLINT_OK);
    return report;
}

static const char *findings_of(const proflint_options *options, bytes input)
{
    const proflint_report *report = validate(options, input);
    builder list = {0};
    put_text(&list, proflint_report_format(report));
    const proflint_finding *one;
    for (size_t i = 0; (one = proflint_report_finding(report, i)); i++)
        put_text(&list, text_of("\n%s %d %" PRIu64 " fix %d", one->rule, one->severity, one->count,
                                one->fix));
    return built_text(&list);
}

static bytes expect_same_findings(const proflint_options *options, bytes input)
{
    const proflint_report *report = anonymize(options, input);
    EXPECT(proflint_report_ok(report), "%s", rendered(report, PROFLINT_STYLE_TEXT));
    assert_string_equal(findings_of(options, output_of(report)), findings_of(options, input));
    assert_non_null(strstr(rendered(report, PROFLINT_STYLE_JSON), "\"same_findings\":true"));
    return output_of(report);
}

/* The dump shows what is inside the wrappings. */
static void expect_no_secret(bytes output)
{
    static const char *const pieces[] = {"Secr", "cret"};
    const char *shown = view_of("dump", NULL, output).text;
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        assert_false(contains(output, bytes_of(pieces[i])));
        assert_null(strstr(shown, pieces[i]));
    }
}

/* ---- Made inputs ---- */

static bytes field(unsigned number, bytes content)
{
    builder out = {0};
    put_varint(&out, number << 3 | 2, 1);
    put_varint(&out, content.size, 1);
    put(&out, content);
    return built(&out);
}

/* A sample with a label, in a function of a mapping. String 7 is a frame filter, 8 a comment. */
static bytes profile_with(const char *function, const char *filter)
{
    const char *strings[] = {"",         "cpu",      "nanoseconds", function,   "/" SECRET "/a.go",
                             "k" SECRET, "v" SECRET, filter,        "c" SECRET, "u" SECRET};
    builder out = {0};
    put(&out, field(1, LITERAL("\x08\x01\x10\x02")));
    put(&out, field(2, LITERAL("\x0a\x01\x01\x12\x01\x07\x1a\x04\x08\x05\x10\x06")));
    put(&out, field(3, LITERAL("\x08\x01\x10\x10\x18\x70\x28\x04")));
    put(&out, field(4, LITERAL("\x08\x01\x10\x01\x18\x20\x22\x04\x08\x01\x10\x09")));
    put(&out, field(5, LITERAL("\x08\x01\x10\x03\x18\x03\x20\x04")));
    put(&out, LITERAL("\x38\x07\x68\x08"));
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        put(&out, field(6, bytes_of(strings[i])));
    return built(&out);
}

static bytes healthy(void)
{
    return profile_with("main." SECRET, SECRET ".*");
}

static bytes request(const char *target, const char *type, bytes body)
{
    return join(bytes_of(text_of("POST /" SECRET "%s HTTP/1.1\r\nHost: " SECRET "\r\n"
                                 "Authorization: " SECRET "\r\nContent-Type: %s\r\n"
                                 "Content-Length: %zu\r\n\r\n",
                                 target, type, body.size)),
                body);
}

static bytes form_upload(void)
{
    bytes head = LITERAL("--" SECRET "\r\nContent-Disposition: form-data; name=\"" SECRET "\"\r\n"
                         "\r\n" SECRET "\r\n--" SECRET "\r\nContent-Disposition: form-data; "
                         "name=\"profile\"; filename=\"" SECRET "\"\r\nX-" SECRET ": 1\r\n\r\n");
    return request("/ingest?name=" SECRET "%7Bk-" SECRET "%3D" SECRET "%7D&token=" SECRET,
                   "multipart/form-data; boundary=" SECRET,
                   join(join(head, healthy()), LITERAL("\r\n--" SECRET "--\r\n")));
}

static bytes push_upload(void)
{
    bytes label = join(field(1, LITERAL("service_name")), field(2, LITERAL(SECRET)));
    bytes sample = join(field(1, gzip(healthy())), field(2, LITERAL("id" SECRET)));
    return request("/push.v1.PusherService/Push", "application/proto",
                   field(1, join(field(1, label), field(2, sample))));
}

static bytes otlp_json(void)
{
    return LITERAL(
        "{\"resourceProfiles\":[{\"resource\":{\"attributes\":[{\"key\":\"service.name\",\"value\":"
        "{\"stringValue\":\"\\u0053ecret\"}}]},\"" SECRET "\":[\"" SECRET "\"],\"scopeProfiles\":[{"
        "\"scope\":{\"name\":\"s" SECRET "\"},\"profiles\":[{\"originalPayloadFormat\":\"jfr\","
        "\"originalPayload\":\"" SECRET "AA\"}]}]}],\"dictionary\":{\"stringTable\":[\"\",\"" SECRET
        "\"]}}\n");
}

TEST(structure_stays_and_text_goes)
{
    bytes output = expect_same_findings(NULL, healthy());
    const Profile *profile = parse(output);
    size_t count;
    const upb_StringView *strings = PB(Profile_string_table)(profile, &count);
    static const char *const expected[] = {
        "",        "cpu",     "nanoseconds", "bxxxxxxxxx.", "/bxxxxxxx.go",
        "bxxxxxx", "cxxxxxx", "bxxxxx.~",    "dxxxxxx",     "fxxxxxx",
    };
    assert_int_equal(count, COUNT_OF(expected));
    for (size_t i = 0; i < count; i++)
        assert_string_equal(text_of("%.*s", (int)strings[i].size, strings[i].data), expected[i]);
    PB(Profile_comment)(profile, &count);
    assert_int_equal(count, 0);

    /* So no stand-in can be traced back. */
    bytes other = profile_with("else.Hidden", "Hidden.*");
    assert_true(same_bytes(output_of(anonymize(NULL, other)), output));
}

TEST(a_known_word_goes_if_it_is_a_name)
{
    bytes output = expect_same_findings(NULL, profile_with("cpu", ""));
    assert_false(contains(output, LITERAL("cpu")));
    assert_true(contains(output, LITERAL("nanoseconds")));
}

TEST(numbers_in_labels_go_unless_they_are_measured)
{
    bytes labels = join(field(3, LITERAL("\x08\x05\x18\xb9\x60")),
                        field(3, LITERAL("\x08\x06\x18\x40\x20\x02")));
    bytes input = join(field(2, join(LITERAL("\x0a\x01\x01\x12\x01\x07"), labels)), healthy());
    size_t count;
    Sample *sample = samples(parse(expect_same_findings(NULL, input))).at[0];
    const Label *const *after = PB(Sample_label)(sample, &count);
    assert_int_equal(PB(Label_num)(after[0]), 1);
    assert_int_equal(PB(Label_num)(after[1]), 0x40);
}

TEST(short_names_stay_distinct)
{
    builder input = {0};
    put(&input, healthy());
    for (int i = 0; i < 26 * 52; i++)
        put(&input, field(6, bytes_of(text_of("%c%c", 'a' + i % 26, "aA"[i / 676] + i / 26 % 26))));
    expect_same_findings(options_with(PROFLINT_NOTES), built(&input));
}

TEST(faults_survive)
{
    bytes plain = healthy();
    bytes packed = gzip(plain);
    bytes named =
        join(LITERAL("\x1f\x8b\x08\x08\0\0\0\0\0\x03" SECRET "\0"), slice(packed, 10, packed.size));
    const struct {
        const char *rule;
        bytes input;
    } cases[] = {
        {"strings/invalid-utf8", profile_with(SECRET "\xc3(", "")},
        {"sample/bad-frame-filter", profile_with(SECRET, "[" SECRET)},
        {"strings/out-of-range", join(LITERAL("\x68\x7f"), plain)},
        {"input/unknown-field", join(plain, field(99, LITERAL(SECRET)))},
        {"input/bad-wire", join(plain, LITERAL("\x07" SECRET))},
        {"input/truncated", slice(plain, 0, plain.size - 1)},
        {"input/truncated", slice(packed, 0, packed.size - 12)},
        {"input/truncated", slice(packed, 0, packed.size - 8)},
        {"input/bad-checksum",
         with_byte(packed, packed.size - 6, packed.data[packed.size - 6] ^ 1)},
        {"input/trailing-bytes", join(named, LITERAL(SECRET))},
        {"input/concatenated", join(packed, packed)},
        {"input/truncated", join(slice(packed, 0, packed.size - 12), packed)},
        {"input/concatenated", join(plain, plain)},
        {"input/wrapping", lz4(zstd(zlib(plain), true))},
        {"input/wrapping", join(LITERAL(SECRET "\n"), packed)},
        {"upload/illegal-label", form_upload()},
        {"upload/metric-name", push_upload()},
        {"input/unknown-field", otlp_json()},
    };
    const proflint_options *options = options_with(PROFLINT_NOTES);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        add_context(" %zu", i);
        bytes output = expect_same_findings(options, cases[i].input);
        expect_finding(validate(options, output), cases[i].rule);
        expect_no_secret(output);
    }
}

TEST(a_lost_finding_is_reported)
{
    const char *text = rendered(anonymize(options_with(PROFLINT_NOTES), profile_with("ns", "")),
                                PROFLINT_STYLE_TEXT);
    assert_non_null(strstr(text, "the same"));
    bytes input = join(field(1, LITERAL("\x08\x05\x10\x03")), profile_with("ns", ""));
    text = rendered(anonymize(options_with(PROFLINT_NOTES), input), PROFLINT_STYLE_TEXT);
    assert_non_null(strstr(text, "note[sample/unit-spelling]: 1 before, 0 after"));
}

TEST(what_cannot_be_made_safe_is_refused)
{
    bytes values = field(2, field(2, LITERAL("main." SECRET)));
    const bytes inputs[] = {LITERAL("<svg>" SECRET "</svg>"), LITERAL("{\"" SECRET "\":1}"),
                            join(values, healthy())};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        const proflint_report *report = anonymize(NULL, inputs[i]);
        size_t size;
        assert_false(proflint_report_ok(report));
        assert_non_null(proflint_report_refusal(report));
        assert_null(proflint_report_output(report, &size));
    }
}

TEST(no_damage_lets_text_through)
{
    size_t written = 0;
    for (size_t kind = 0; kind < 4; kind++) {
        bytes (*const makers[])(void) = {healthy, form_upload, push_upload, otlp_json};
        for (size_t at = 0, size = makers[kind]().size; at < size; at += 1 + kind) {
            add_context("input %zu at %zu", kind, at);
            bytes input = makers[kind]();
            const bytes damaged[] = {slice(input, 0, at),
                                     with_byte(input, at, input.data[at] ^ (uint8_t)(1 << at % 8))};
            for (size_t i = 0; i < COUNT_OF(damaged); i++) {
                const proflint_report *report = anonymize(NULL, damaged[i]);
                written += proflint_report_ok(report);
                if (proflint_report_ok(report))
                    expect_no_secret(output_of(report));
            }
            end_scope();
        }
    }
    assert_true(written > 500);
}

/* ---- Real files ---- */

static void expect_gone(bytes payload, const Profile *profile, int64_t index)
{
    size_t count;
    const upb_StringView *strings = PB(Profile_string_table)(profile, &count);
    if (index < 0 || (size_t)index >= count || strings[index].size < SHORTEST_TELLING)
        return;
    bytes name = {(const uint8_t *)strings[index].data, strings[index].size};
    EXPECT(!contains(payload, name), "\"%.*s\" is still there", (int)name.size,
           strings[index].data);
}

static void expect_names_gone(bytes payload, const Profile *profile)
{
    size_t count;
    const Function *const *functions = PB(Profile_function)(profile, &count);
    for (size_t i = 0; i < count && i < MOST_NAMES; i++) {
        expect_gone(payload, profile, PB(Function_name)(functions[i]));
        expect_gone(payload, profile, PB(Function_filename)(functions[i]));
    }
    const Mapping *const *mappings = PB(Profile_mapping)(profile, &count);
    for (size_t i = 0; i < count; i++) {
        expect_gone(payload, profile, PB(Mapping_filename)(mappings[i]));
        expect_gone(payload, profile, PB(Mapping_build_id)(mappings[i]));
    }
    const Sample *const *samples = PB(Profile_sample)(profile, &count);
    for (size_t i = 0; i < count && i < MOST_NAMES; i++) {
        size_t label_count;
        const Label *const *labels = PB(Sample_label)(samples[i], &label_count);
        for (size_t j = 0; j < label_count; j++)
            expect_gone(payload, profile, PB(Label_str)(labels[j]));
    }
}

/* Returns in how many it has looked for names. */
static size_t check_files(const char *pattern, size_t largest, bool looks_for_names)
{
    size_t searched = 0;
    glob_t found;
    assert_int_equal(glob(shared_path(pattern), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        add_context("%s", found.gl_pathv[i]);
        bytes input = read_file(found.gl_pathv[i]);
        if (input.size <= largest && !strstr(found.gl_pathv[i], "svg-flame-graph")) {
            bytes output = expect_same_findings(NULL, input);
            const Profile *profile = looks_for_names ? try_parse(gunzip(input)) : NULL;
            searched += profile != NULL;
            if (profile)
                expect_names_gone(gunzip(output), profile);
        }
        end_scope();
    }
    globfree(&found);
    return searched;
}

TEST(shared_files_keep_their_findings)
{
    if (!has_shared_folder())
        skip();
    assert_true(check_files("cases/pprof/*", SIZE_MAX, true) >= 17);
    check_files("cases/input/*", SIZE_MAX, false);
    check_files("cases/otlp/*", LARGEST_FILE, false);
    check_files("corpus/pprof/*.pb*", LARGEST_FILE / 4, true);
    check_files("corpus/otlp/*-v1*", LARGEST_FILE, false);
    check_files("corpus/requests/*.http", SIZE_MAX, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(structure_stays_and_text_goes),
        CASE(a_known_word_goes_if_it_is_a_name),
        CASE(numbers_in_labels_go_unless_they_are_measured),
        CASE(short_names_stay_distinct),
        CASE(faults_survive),
        CASE(a_lost_finding_is_reported),
        CASE(what_cannot_be_made_safe_is_refused),
        CASE(no_damage_lets_text_through),
        CASE(shared_files_keep_their_findings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
