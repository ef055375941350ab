/* Expectations: the file, what is measured, and how a miss is reported. */
#include "support/baseline.h"
#include "support/flamegraph.h"
#include "support/generate.h"
#include "support/mutants.h"
#include "support/uploads.h"

/* JSON is written here with ' for ". */
static bytes json_of(const char *text)
{
    char *copy = text_of("%s", text);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    return bytes_of(copy);
}

static proflint_options *expecting_with(proflint_options *options, const char *text)
{
    bytes file = exact_copy(json_of(text));
    EXPECT(proflint_options_set_expectations(options, file.data, file.size) == PROFLINT_OK,
           "%s: %s", text, proflint_options_error(options));
    return options;
}

static proflint_options *expecting(const char *text)
{
    return expecting_with(new_options(), text);
}

static const proflint_finding *first_miss(const proflint_report *report)
{
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++)
        if (strncmp(finding->rule, "expect/", strlen("expect/")) == 0)
            return finding;
    return NULL;
}

/* `shown` is a part of the report on a miss, or NULL if the expectations hold. */
typedef struct trial {
    const char *file;
    const char *shown;
} trial;

static void expect_outcome(const proflint_report *report, trial wanted)
{
    const char *text = rendered(report, PROFLINT_STYLE_TEXT);
    EXPECT(wanted.shown ? first_miss(report) && strstr(text, wanted.shown) : !first_miss(report),
           "%s should give %s, not\n%s", wanted.file, wanted.shown ? wanted.shown : "no miss",
           text);
}

static void try_all(bytes input, const trial *trials, size_t count)
{
    for (size_t i = 0; i < count; i++)
        expect_outcome(validate(expecting(trials[i].file), input), trials[i]);
}

/* ---- Inputs ---- */

/* Each letter of `stack` is a function, from the root on; ? is a frame without one. */
static Sample *add_stack(Profile *profile, const char *stack, int64_t value)
{
    Sample *sample = PB(Profile_add_sample)(profile, scope_arena());
    PB(Sample_add_value)(sample, value, scope_arena());
    for (size_t i = strlen(stack); i-- > 0;) {
        Location *location = PB(Profile_add_location)(profile, scope_arena());
        PB(Location_set_id)(location, locations(profile).count);
        PB(Sample_add_location_id)(sample, locations(profile).count, scope_arena());
        PB(Location_set_address)(location, 0x10);
        if (stack[i] == '?')
            continue;
        Function *function = PB(Profile_add_function)(profile, scope_arena());
        PB(Function_set_id)(function, functions(profile).count);
        PB(Function_set_name)(function, add_string(profile, text_of("%c", stack[i])));
        Line *line = PB(Location_add_line)(location, scope_arena());
        PB(Line_set_function_id)(line, functions(profile).count);
    }
    return sample;
}

static void add_label(Profile *profile, Sample *sample, const char *key, const char *text)
{
    Label *label = PB(Sample_add_label)(sample, scope_arena());
    PB(Label_set_key)(label, add_string(profile, key));
    if (text)
        PB(Label_set_str)(label, add_string(profile, text));
    else
        PB(Label_set_num)(label, 42);
}

static bytes workload(void)
{
    Profile *profile = small_profile();
    add_label(profile, add_stack(profile, "abc", 60), "env", "test");
    add_label(profile, add_stack(profile, "ab", 30), "env", "prod");
    add_label(profile, add_stack(profile, "x?", 10), "size", NULL);
    return serialize(profile);
}

static bytes converted(bytes input, const char *format, const char *layout)
{
    proflint_options *options = new_options();
    proflint_report *report = new_report();
    assert_int_equal(proflint_options_set_output_format(options, format), PROFLINT_OK);
    assert_int_equal(proflint_options_set_output_layout(options, layout), PROFLINT_OK);
    assert_int_equal(proflint_convert(report, options, input.data, input.size), PROFLINT_OK);
    assert_true(proflint_report_ok(report));
    return output_of(report);
}

/* One line of OTLP/JSON, with one sample of that value in the function f. */
static bytes otlp_record(const char *service, const char *type, int value)
{
    return json_of(text_of(
        "{'resourceProfiles':[{'resource':{'attributes':[{'key':'service.name','value':"
        "{'stringValue':'%s'}}]},'scopeProfiles':[{'profiles':[{'sampleType':{'typeStrindex':1,"
        "'unitStrindex':2},'attributeIndices':[1],'samples':[{'stackIndex':1,'values':['%d']}]}]}]}"
        "],'dictionary':{'mappingTable':[{}],'locationTable':[{},{'lines':[{'functionIndex':1}]}],"
        "'functionTable':[{},{'nameStrindex':3}],'linkTable':[{}],'attributeTable':[{},"
        "{'keyStrindex':4,'value':{'arrayValue':{'values':[{'intValue':'7'},{'boolValue':true}]}}}]"
        ",'stackTable':[{},{'locationIndices':[1]}],'stringTable':['','%s','count','f','tags']}}\n",
        service, value, type));
}

/* ---- What is measured ---- */

static const trial of_workload[] = {
    {"{'types': ['cpu', 'cpu/nanoseconds', {'name': 'cpu', 'unit': 'nanoseconds'}]}", NULL},
    {"{'types': 'cpu/count'}", "types     cpu/nanoseconds"},
    {"{'totals': [{'value': 100}, {'min': 100, 'max': '100'}, {'value': 1.1e2, 'margin': 10}]}",
     NULL},
    {"{'totals': [{'value': 125, 'margin': '20%'}, {'value': 80, 'margin': 0.25}]}", NULL},
    {"{'totals': {'value': 126, 'margin': '20%'}}", "101 to 151 for cpu/nanoseconds, found 100"},
    {"{'totals': {'max': -1}}", "at most -1"},
    {"{'totals': {'type': 'wall', 'min': 0}}", "no sample type wall"},
    {"{'stacks': {'match': ['a', 'c'], 'min_share': '60%', 'max_share': 0.6}}", NULL},
    {"{'stacks': {'match': ['a', 'c'], 'min_share': '60.0001%'}}", "60.00%  a > b > c"},
    {"{'stacks': {'match': ['c', 'a'], 'min_share': 0.5}}", "reversed pattern holds 60%"},
    {"{'stacks': {'leaf': 'a', 'min_share': 0.5}}", "reversed pattern holds 90%"},
    {"{'stacks': {'match': 'b', 'leaf': true, 'min_share': 0.3, 'max_share': 0.3}}", NULL},
    {"{'stacks': {'root': 'b'}}", "found 0%"},
    {"{'stacks': {'match': '^0x10$', 'max_share': 0}}", "found 10%"},
    {"{'labels': ['env', {'key': 'size', 'value': 42}, {'key': 'env', 'min_share': 0.9}]}", NULL},
    {"{'labels': {'key': 'env', 'value': 'test', 'min_share': 1}}", "found 60%"},
    {"{'labels': {'key': 'env', 'value': 'dev'}}", "\"test\", \"prod\""},
    {"{'labels': 'evn'}", "the nearest key is \"env\""},
    /* Of 3 * 60 + 2 * 30 + 2 * 10 frames, 10 have no name. */
    {"{'symbolized': '96.15%'}", NULL},
    {"{'symbolized': '96.16%'}", "found 96.15%"},
    {"{'for': 'wall', 'types': 'wall'}", NULL},
};

TEST(every_form_of_a_profile_measures_the_same)
{
    bytes forms[] = {workload(), converted(workload(), "otlp", "1.7"),
                     converted(workload(), "otlp-json", "1.10")};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        try_all(forms[i], of_workload, COUNT_OF(of_workload));
}

TEST(large_and_negative_values_are_exact)
{
    static const trial trials[] = {
        {"{'totals': {'value': 18446744073709551613}}", NULL},
        {"{'totals': {'min': 18446744073709551614}}", "found 18446744073709551613"},
        {"{'stacks': {'match': 'a', 'min_share': 0.5}}", "found 49.99%"},
        {"{'stacks': {'match': 'c', 'max_share': 0}}", "found 0.01%"},
    };
    Profile *profile = small_profile();
    add_stack(profile, "a", INT64_MAX);
    add_stack(profile, "b", INT64_MAX);
    add_stack(profile, "c", -1);
    try_all(serialize(profile), trials, COUNT_OF(trials));
}

TEST(an_empty_profile_misses_every_share)
{
    static const trial trials[] = {
        {"{'types': 'cpu', 'totals': {'value': 0}}", NULL},
        {"{'stacks': {'match': 'a', 'max_share': 0.5}}", "no weight at all"},
        {"{'labels': {'key': 'a', 'min_share': 0}}", "no weight at all"},
        {"{'symbolized': 0}", "no weight at all"},
    };
    try_all(serialize(small_profile()), trials, COUNT_OF(trials));
}

TEST(otlp_is_one_whole_unless_labels_narrow_it)
{
    static const trial trials[] = {
        {"{'types': ['hits', 'misses'], 'totals': [{'type': 'hits', 'value': 40}, {'value': 9}]}",
         NULL},
        {"{'for': 'hits', 'labels': {'key': 'service.name', 'value': 'db', 'min_share': 0.8}}",
         "found 75%"},
        {"{'labels': {'key': 'service.name', 'value': 'web', 'min_share': 1}}", NULL},
        {"{'labels': {'type': 'misses', 'key': 'service.name', 'value': 'db'}}", "nothing has"},
        {"{'labels': [{'key': 'tags', 'value': 7}, {'key': 'tags', 'value': true}]}", NULL},
        {"{'for': {'labels': {'service.name': 'db'}}, 'totals': {'value': 31}}", "found 30"},
        {"{'for': {'labels': {'service.name': 'db'}}, 'types': 'misses'}",
         "types     hits/count\n"},
    };
    bytes input = join(join(otlp_record("web", "hits", 10), otlp_record("db", "hits", 30)),
                       otlp_record("web", "misses", 9));
    try_all(input, trials, COUNT_OF(trials));
}

TEST(a_series_gives_its_labels_live_or_saved)
{
    static const trial trials[] = {
        {"{'labels': {'key': 'service_name', 'value': 'shop', 'min_share': 1}}", NULL},
        {"{'for': {'labels': {'service_name': 'shop'}}, 'totals': {'value': 1}}", "found 100"},
        {"{'for': {'labels': {'service_name': 'db'}}, 'totals': {'value': 1}}", NULL},
    };
    for (channel way = 0; way < PPROF_CHANNEL_COUNT; way++) {
        request sent = request_with(way, SHOP, gzip(workload()));
        for (size_t i = 0; i < COUNT_OF(trials); i++) {
            const proflint_options *options = expecting(trials[i].file);
            expect_outcome(validate_item(open_upload(options, sent), 0, options), trials[i]);
        }
        if (way == INGEST_RAW || way == PUSH_PROTO)
            try_all(saved_request(sent), trials, COUNT_OF(trials));
    }
}

/* Tries every way to place the pattern, where the library takes the first. */
static bool fits(const char *stack, const char *pattern, bool at_root, bool at_leaf)
{
    size_t depth = strlen(stack);
    for (unsigned chosen = 0; chosen < 1U << depth; chosen++) {
        char picked[8] = "";
        for (size_t i = 0; i < depth; i++)
            if (chosen >> i & 1)
                picked[strlen(picked)] = stack[i];
        if (strcmp(picked, pattern) == 0 && (!at_root || chosen & 1) &&
            (!at_leaf || chosen >> (depth - 1)))
            return true;
    }
    return false;
}

static const char *roll_word(dice *d, size_t length)
{
    char *word = NEW(char, length + 1);
    for (size_t i = 0; i < length; i++)
        word[i] = (char)('a' + roll_below(d, 3));
    return word;
}

static void match_as_brute_force_does(dice *d)
{
    const char *pattern = roll_word(d, roll_between(d, 1, 3));
    bool at_root = one_in(d, 2);
    bool at_leaf = one_in(d, 2);
    Profile *profile = small_profile();
    int percent = 0;
    for (int i = 0; i < 25; i++) {
        const char *stack = roll_word(d, roll_below(d, 7));
        add_stack(profile, stack, 1);
        percent += fits(stack, pattern, at_root, at_leaf) ? 4 : 0;
    }
    builder list = {0};
    for (const char *letter = pattern; *letter; letter++)
        put_text(&list, text_of("%s'%c'", letter > pattern ? ", " : "", *letter));
    trial exact = {text_of("{'stacks': {'match': [%s], 'root': %s, 'leaf': %s, "
                           "'min_share': '%d%%', 'max_share': '%d%%'}}",
                           built_text(&list), at_root ? "true" : "false",
                           at_leaf ? "true" : "false", percent, percent),
                   NULL};
    try_all(serialize(profile), &exact, 1);
}

TEST(patterns_match_as_brute_force_does)
{
    for_each_seed(150, match_as_brute_force_does);
}

TEST(a_deep_tree_is_matched_and_shown_in_short)
{
    static const trial trials[] = {
        {"{'stacks': {'root': '.', 'match': ['.', '.'], 'leaf': '.', 'min_share': 1}}", NULL},
        {"{'stacks': {'match': 'absent'}}", " > ... > "},
    };
    try_all(write_graph(chain_of(5000), (graph_form){0}), trials, COUNT_OF(trials));
}

TEST(a_pattern_that_explodes_or_needs_escaping_is_named)
{
    static const trial trials[] = {
        {"{'stacks': {'match': '^(a|aa)+$', 'max_share': 0.5}}", "takes too long"},
        {"{'stacks': {'match': 'f(int)'}}", "put \\\\Q before it"},
        {"{'stacks': {'match': '\\\\Qf(int)'}}", NULL},
    };
    Profile *profile = small_profile();
    add_stack(profile, "ab", 1);
    const char *names[] = {"f(int)", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        PB(Function_set_name)(functions(profile).at[i + 1], add_string(profile, names[i]));
    try_all(serialize(profile), trials, COUNT_OF(trials));
}

/* ---- Reports ---- */

TEST(a_section_that_was_for_no_input_fails_the_run)
{
    const proflint_options *options =
        expecting("{'symbolized': 0.5, 'profiles': [{'for': 'hits'}, {'for': 'cpu'}]}");
    assert_int_equal(proflint_report_applied(validate(options, workload())), 5);
    assert_int_equal(proflint_report_applied(validate(options, otlp_record("db", "hits", 1))), 3);

    proflint_report *report = new_report();
    assert_int_equal(proflint_validate_applied(report, options, 5), PROFLINT_OK);
    assert_false(proflint_report_ok(report));
    assert_string_equal(expect_only(report, "expect/unapplied")->message,
                        "no input has the sample type hits");
    assert_int_equal(proflint_validate_applied(report, options, 7), PROFLINT_OK);
    assert_true(proflint_report_ok(report));
}

TEST(a_broken_input_never_passes)
{
    proflint_options *options =
        expecting_with(knowing("{\"version\": 1, \"findings\": [{\"rule\": \"expect/unreadable\", "
                               "\"severity\": \"error\"}]}"),
                       "{'types': 'cpu'}");
    assert_int_equal(proflint_options_ignore(options, "input"), PROFLINT_OK);
    bytes whole = gzip(workload());
    const proflint_report *report = validate(options, slice(whole, 0, whole.size / 2));
    assert_false(proflint_report_ok(report));
    expect_finding(report, "expect/unreadable");
}

TEST(misses_obey_baselines_severities_and_ignoring)
{
    proflint_options *options =
        expecting_with(options_with(PROFLINT_KEEP_SUBJECTS), "{'labels': 'one'}");
    assert_int_equal(proflint_options_ignore(options, "mapping"), PROFLINT_OK);
    proflint_baseline *baseline = new_baseline();
    assert_int_equal(proflint_baseline_add(baseline, validate(options, workload()), NULL),
                     PROFLINT_OK);

    options = expecting_with(knowing(saved(baseline)), "{'labels': ['one', 'two']}");
    const proflint_report *report = validate(options, workload());
    assert_false(proflint_report_ok(report));
    assert_int_equal(proflint_report_known_count(report), 1);
    assert_string_equal(first_miss(report)->message, "nothing has the label two");
    assert_null(first_miss(repair(options, workload())));

    assert_int_equal(proflint_options_set_severity(options, "expect", PROFLINT_WARNING),
                     PROFLINT_OK);
    report = validate(options, workload());
    assert_true(proflint_report_ok(report) && first_miss(report));
    assert_int_equal(proflint_options_ignore(options, "expect/label"), PROFLINT_OK);
    assert_null(first_miss(validate(options, workload())));
}

/* ---- The file ---- */

TEST(a_bad_file_is_refused_with_its_place)
{
    static const trial files[] = {
        {"", "the file is empty"},
        {"[]", "expected an object"},
        {"{'stacks': []}", "expects nothing"},
        {"{'version': 2, 'new': 1}", "version is 2, and this proflint reads only version 1"},
        {"{\r\n 'stack': []}",
         "line 2, column 2: stack is an unknown key; did you mean \"stacks\""},
        {"{'stacks': {'match': 'a', 'minShare': 1}}", "did you mean \"min_share\""},
        {"{'stacks': {'pattern': 'a'}}", "did you mean \"match\""},
        {"{'types': 'a', 'types': 'b'}", "types is given twice"},
        {"{'types': 'a', // b\n}", "no comments"},
        {"{'types': '\xe9'}", "not UTF-8"},
        {"{'symbolized': 50}", "symbolized is 50, which is ambiguous"},
        {"{'totals': {'value': 9, 'margin': 1.0}}", "margin is 1.0, which is ambiguous"},
        {"{'symbolized': '101%'}", "from \"0%\" to \"100%\""},
        {"{'symbolized': 'NaN'}", "from \"0%\" to \"100%\""},
        {"{'stacks': {'match': 'a', 'max_share': 1}}", "ambiguous"},
        {"{'stacks': {'match': 'a', 'min_share': 0.6, 'max_share': 0.5}}", "above its max_share"},
        {"{'profiles': [{'stacks': [{'match': ['a', '(*T)']}]}]}",
         "profiles[0].stacks[0].match[1] is a bad pattern"},
        {"{'stacks': {'match': 'a\\.b'}}", "backslash must be doubled"},
        {"{'stacks': {'leaf': true}}", "needs a pattern"},
        {"{'totals': {'value': 1, 'min': 1}}", "needs either"},
        {"{'totals': {'min': 2, 'max': 1}}", "min above its max"},
        {"{'totals': {'value': 1.5}}", "whole number"},
        {"{'labels': {'value': 'a'}}", "needs the key \"key\""},
        {"{'for': 'a', 'profiles': []}", "beside \"for\""},
    };
    proflint_options *options = expecting("{'types': 'kept'}");
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        bytes file = exact_copy(json_of(files[i].file));
        proflint_status status = proflint_options_set_expectations(options, file.data, file.size);
        EXPECT(status == PROFLINT_BAD_ARGUMENT &&
                   strstr(proflint_options_error(options), files[i].shown),
               "%s gives: %s", files[i].file, proflint_options_error(options));
    }
    expect_outcome(validate(options, workload()), (trial){"the earlier file", "type kept"});
}

TEST(a_file_may_have_a_bom_or_be_utf16)
{
    bytes plain = json_of("{'comment': 1,\r\n'types': 'wall'}\r\n");
    builder utf16 = {0};
    put(&utf16, LITERAL("\xff\xfe"));
    for (size_t i = 0; i < plain.size; i++)
        put(&utf16, (bytes){(uint8_t[]){plain.data[i], 0}, 2});
    bytes files[] = {join(LITERAL("\xef\xbb\xbf"), plain), built(&utf16)};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        proflint_options *options = new_options();
        assert_int_equal(proflint_options_set_expectations(options, files[i].data, files[i].size),
                         PROFLINT_OK);
        expect_outcome(validate(options, workload()), (trial){"the file", "type wall"});
    }
}

static void damage_both(dice *d)
{
    static const char file[] =
        "{'totals': {'max': -1}, 'stacks': {'match': ['a', '.'], 'leaf': true, 'min_share': 1}, "
        "'labels': ['absent', {'key': 'env', 'value': 'test', 'min_share': 1}], 'symbolized': 1, "
        "'profiles': [{'for': {'labels': {'service.name': 'db'}}, 'labels': 'tags'}]}";
    proflint_options *options = expecting(file);
    bytes input = one_in(d, 3)   ? mutate(d, otlp_record("db", "hits", 1))
                  : one_in(d, 2) ? mutate(d, converted(workload(), "otlp", "1.10"))
                                 : mutate_delivery(d, mutate_structure(d, workload()));
    assert_non_null(first_miss(validate(options, input)));

    bytes damaged = exact_copy(mutate(d, json_of(file)));
    if (proflint_options_set_expectations(options, damaged.data, damaged.size) == PROFLINT_OK)
        validate(options, input);
    else
        assert_non_null(strstr(proflint_options_error(options), "line "));
}

TEST(damage_ends_in_a_miss_or_a_message)
{
    for_each_seed(150, damage_both);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(every_form_of_a_profile_measures_the_same),
        CASE(large_and_negative_values_are_exact),
        CASE(an_empty_profile_misses_every_share),
        CASE(otlp_is_one_whole_unless_labels_narrow_it),
        CASE(a_series_gives_its_labels_live_or_saved),
        CASE(patterns_match_as_brute_force_does),
        CASE(a_deep_tree_is_matched_and_shown_in_short),
        CASE(a_pattern_that_explodes_or_needs_escaping_is_named),
        CASE(a_section_that_was_for_no_input_fails_the_run),
        CASE(a_broken_input_never_passes),
        CASE(misses_obey_baselines_severities_and_ignoring),
        CASE(a_bad_file_is_refused_with_its_place),
        CASE(a_file_may_have_a_bom_or_be_utf16),
        CASE(damage_ends_in_a_miss_or_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
