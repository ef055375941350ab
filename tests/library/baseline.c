/* Baselines: what they keep quiet, what they must not, and their file. */
#include "support/baseline.h"

#include <pthread.h>

#include "support/generate.h"
#include "support/json.h"

/* As the first release wrote it. Every later one must read it, and know old_faults() by it. */
static const char version_1[] =
    "{\n"
    "  \"version\": 1,\n"
    "  \"findings\": [\n"
    "    {\"rule\": \"index/dangling-location\", \"field\": \"stack.location\", "
    "\"severity\": \"error\"},\n"
    "    {\"rule\": \"label/string-and-number\", \"field\": \"attribute.number\", "
    "\"subject\": \"thread\", \"severity\": \"error\"},\n"
    "    {\"rule\": \"mapping/inverted-range\", \"field\": \"mapping.limit\", "
    "\"subject\": \"perf-#.map\", \"severity\": \"warning\"},\n"
    "    {\"rule\": \"strings/out-of-range\", \"field\": \"function.filename\", "
    "\"severity\": \"error\"},\n"
    "    {\"rule\": \"time/wrong-unit\", \"field\": \"profile.time\", "
    "\"subject\": \"cpu/nanoseconds\", \"severity\": \"warning\"}\n"
    "  ]\n"
    "}\n";

static void add_double_label(Profile *profile, const char *key)
{
    Label *label = PB(Sample_add_label)(add_sample(profile, 1, 5), scope_arena());
    PB(Label_set_key)(label, add_string(profile, key));
    PB(Label_set_str)(label, add_string(profile, "text"));
    PB(Label_set_num)(label, 42);
}

static void add_inverted_mapping(Profile *profile, const char *file)
{
    Mapping *mapping = PB(Profile_add_mapping)(profile, scope_arena());
    PB(Mapping_set_id)(mapping, mappings(profile).count);
    PB(Mapping_set_memory_start)(mapping, 0x9000 * mappings(profile).count);
    PB(Mapping_set_memory_limit)(mapping, 0x1000);
    PB(Mapping_set_filename)(mapping, add_string(profile, file));
}

static Profile *old_faults(void)
{
    Profile *profile = small_profile();
    add_double_label(profile, "thread");
    add_sample(profile, 99, 1);
    add_inverted_mapping(profile, "/tmp/perf-4711.map");
    PB(Function_set_filename)(functions(profile).at[0], 5000);
    PB(Profile_set_time_nanos)(profile, 1735689600);
    return profile;
}

static const proflint_report *judge(Profile *profile)
{
    return validate(knowing(version_1), serialize(profile));
}

TEST(version_1_stays_as_it_is)
{
    assert_string_equal(baseline_of(serialize(old_faults())), version_1);
    const proflint_report *report = judge(old_faults());
    expect_no_findings(report);
    assert_true(proflint_report_ok(report));
    assert_int_equal(proflint_report_known_count(report), 5);
    assert_string_equal(rendered(report, PROFLINT_STYLE_TEXT),
                        "input: ok; 5 known findings not shown\n");
    assert_int_equal(member(parse_json(rendered(report, PROFLINT_STYLE_JSON)), "known")->valueint,
                     5);
    assert_string_equal(
        expect_finding(validate(NULL, serialize(old_faults())), "time/wrong-unit")->fingerprint,
        "f5e52bc9a7de1cbf");
}

TEST(another_label_shows_with_its_own_count_and_place)
{
    Profile *profile = old_faults();
    add_double_label(profile, "thread");
    add_double_label(profile, "span");
    add_double_label(profile, "span");
    const proflint_finding *finding = expect_only(judge(profile), "label/string-and-number");
    assert_int_equal(finding->count, 2);
    assert_string_equal(finding->path, "sample[3].label[0].num");
    assert_non_null(strstr(finding->message, "\"span\""));
}

TEST(another_field_type_or_binary_shows)
{
    Profile *profile = old_faults();
    PB(Function_set_system_name)(functions(profile).at[0], 6000);
    assert_string_equal(expect_only(judge(profile), "strings/out-of-range")->path,
                        "function[0].system_name");

    profile = old_faults();
    PB(ValueType_set_type)(types(profile).at[0], add_string(profile, "wall"));
    expect_only(judge(profile), "time/wrong-unit");

    profile = old_faults();
    add_inverted_mapping(profile, "C:\\jit\\perf-90210.map (deleted)");
    expect_no_findings(judge(profile));
    add_inverted_mapping(profile, "/lib/libx264.so");
    assert_string_equal(expect_only(judge(profile), "mapping/inverted-range")->path,
                        "mapping[2].memory_limit");
    assert_non_null(strstr(baseline_of(serialize(profile)), "\"libx264.so\""));
}

static const char *file_with(const char *entries)
{
    return text_of("{\"version\": 1, \"findings\": [%s]}", entries);
}

TEST(an_entry_covers_its_severity_and_those_below)
{
    const char *milder = file_with("{\"rule\": \"index/dangling-location\", \"field\": "
                                   "\"stack.location\", \"severity\": \"warning\"}");
    expect_finding(validate(knowing(milder), serialize(old_faults())), "index/dangling-location");

    proflint_options *options =
        knowing(file_with("{\"rule\": \"time/wrong-unit\", \"field\": \"profile.time\", "
                          "\"subject\": \"cpu/nanoseconds\", \"severity\": \"error\"}"));
    assert_null(find_finding(validate(options, serialize(old_faults())), "time/wrong-unit"));

    options = knowing(version_1);
    assert_int_equal(proflint_options_set_severity(options, "time/wrong-unit", PROFLINT_ERROR),
                     PROFLINT_OK);
    expect_no_findings(validate(options, serialize(old_faults())));
}

TEST(an_unchecked_input_is_never_known)
{
    bytes whole = serialize(old_faults());
    bytes packed = gzip(whole);
    const bytes inputs[] = {
        LITERAL(""),
        LITERAL("<html></html>"),
        slice(whole, 0, whole.size - 1),
        slice(packed, 0, packed.size / 2),
        with_byte(packed, packed.size - 6, (uint8_t)~packed.data[packed.size - 6]),
    };
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        const proflint_report *report = validate(options_with(PROFLINT_KEEP_SUBJECTS), inputs[i]);
        const char *rule = proflint_report_finding(report, 0)->rule;
        proflint_baseline *baseline = new_baseline();
        size_t left_out = 0;
        assert_int_equal(proflint_baseline_add(baseline, report, &left_out), PROFLINT_OK);
        assert_int_equal(left_out, 1);
        assert_null(strstr(saved(baseline), rule));

        const char *forged =
            file_with(text_of("{\"rule\": \"%s\", \"severity\": \"error\"}", rule));
        assert_false(proflint_report_ok(validate(knowing(forged), inputs[i])));
    }
}

TEST(a_repair_pays_no_heed)
{
    const proflint_report *report = repair(knowing(version_1), serialize(old_faults()));
    expect_refused(report);
    assert_int_equal(proflint_report_known_count(report), 0);
}

TEST(a_rewritten_baseline_keeps_what_still_occurs)
{
    proflint_baseline *baseline = new_baseline();
    assert_int_equal(proflint_baseline_add(baseline, judge(old_faults()), NULL),
                     PROFLINT_BAD_ARGUMENT);
    proflint_options *options = knowing(version_1);
    assert_int_equal(proflint_options_set_switch(options, PROFLINT_KEEP_SUBJECTS, true),
                     PROFLINT_OK);
    assert_int_equal(
        proflint_baseline_add(baseline, validate(options, serialize(old_faults())), NULL),
        PROFLINT_OK);
    assert_string_equal(saved(baseline), version_1);
}

TEST(any_key_survives_the_file)
{
    Profile *profile = small_profile();
    add_double_label(profile, "\"\\\x1b[2J\n größe");
    add_double_label(profile, text_of("%0100000d", 7));
    const char *file = baseline_of(serialize(profile));
    assert_in_range(strlen(file), 1, 1000);
    assert_null(strchr(file, '\x1b'));
    expect_no_findings(validate(knowing(file), serialize(profile)));
}

TEST(a_file_may_be_edited)
{
    const char *first = "{\"rule\": \"a/gone\", \"severity\": \"note\"}";
    const char *graver = "{\"severity\": \"error\",\r\n\"rule\": \"a/gone\"}";
    const char *second = "{\"rule\": \"b/later\", \"subject\": \"x\", \"severity\": \"error\"}";
    const proflint_baseline *baseline = loaded(
        text_of("\xef\xbb\xbf%s\r\n", file_with(text_of("%s,%s,%s", second, graver, first))));
    assert_int_equal(proflint_baseline_count(baseline), 2);
    assert_string_equal(saved(baseline),
                        saved(loaded(file_with(text_of("%s,%s,%s", first, graver, second)))));
    assert_int_equal(proflint_baseline_count(loaded(saved(new_baseline()))), 0);
}

TEST(a_bad_file_is_refused_whole)
{
    const char *good = "{\"rule\": \"a/b\", \"severity\": \"note\"}";
    const char *cases[][2] = {
        {"", "is empty"},
        {"{\n<<<<<<< HEAD\n", "not valid JSON at line 2"},
        {text_of("%s x", file_with("")), "not valid JSON"},
        {"[]", "no baseline"},
        {"{\"version\": \"1\"}", "no baseline"},
        {"{\"version\": 2, \"entries\": 0}", "version 2"},
        {"{\"version\": 1}", "must be an array"},
        {"{\"version\": 1, \"findings\": [], \"findings\": []}", "stray"},
        {file_with(text_of("%s, 3", good)), "findings[1] must be an object"},
        {file_with(text_of("%s, {\"subjet\\u001b\": \"\"}", good)), "\"subjet\\x1b\""},
        {file_with("{\"rule\": 3}"), "findings[0].rule must be a string"},
        {file_with("{}"), "names no rule"},
        {file_with("{\"rule\": \"a/b\"}"), "severity must be"},
    };
    proflint_baseline *baseline = loaded(version_1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bytes file = exact_copy(bytes_of(cases[i][0]));
        assert_int_equal(proflint_baseline_load(baseline, file.data, file.size),
                         PROFLINT_BAD_ARGUMENT);
        EXPECT(strstr(proflint_baseline_error(baseline), cases[i][1]), "for %s: %s", cases[i][0],
               proflint_baseline_error(baseline));
        assert_string_equal(saved(baseline), version_1);
    }
}

typedef struct worker {
    pthread_t thread;
    const proflint_options *options;
    proflint_report *report;
    bytes input;
    uint64_t known;
} worker;

enum {
    ROUNDS = 200,
};

static void *count_known(void *context)
{
    worker *w = context;
    for (int i = 0; i < ROUNDS; i++)
        if (proflint_validate(w->report, w->options, w->input.data, w->input.size) == PROFLINT_OK)
            w->known += proflint_report_known_count(w->report);
    return NULL;
}

TEST(threads_share_a_baseline)
{
    const proflint_options *options = knowing(version_1);
    worker workers[4];
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        workers[i] =
            (worker){.options = options, .report = new_report(), .input = serialize(old_faults())};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, count_known, &workers[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        pthread_join(workers[i].thread, NULL);
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        assert_int_equal(workers[i].known, 5 * ROUNDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(version_1_stays_as_it_is),
        CASE(another_label_shows_with_its_own_count_and_place),
        CASE(another_field_type_or_binary_shows),
        CASE(an_entry_covers_its_severity_and_those_below),
        CASE(an_unchecked_input_is_never_known),
        CASE(a_repair_pays_no_heed),
        CASE(a_rewritten_baseline_keeps_what_still_occurs),
        CASE(any_key_survives_the_file),
        CASE(a_file_may_be_edited),
        CASE(a_bad_file_is_refused_whole),
        CASE(threads_share_a_baseline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
