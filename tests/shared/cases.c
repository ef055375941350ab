/* Every entry of cases/expected.json holds. */
#include "support/json.h"
#include "support/otlp_run.h"
#include "support/peer.h"
#include "support/shared.h"

static void check_finding(const cJSON *expected, bytes input)
{
    static const char *const severities[] = {"note", "warning", "error"};
    const proflint_report *report = validate(NULL, input);
    if (cJSON_IsNull(expected)) {
        expect_no_findings(report);
        return;
    }

    const char *family = text_of("%s/", member_text(expected, "family"));
    const char *severity = member_text(expected, "severity");
    assert_int_equal(proflint_report_ok(report), strcmp(severity, "error") != 0);
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++)
        if (strncmp(finding->rule, family, strlen(family)) == 0 &&
            strcmp(severities[finding->severity], severity) == 0)
            return;
    FAIL("no %s of %s is found:\n%s", severity, family, rendered(report, PROFLINT_STYLE_TEXT));
}

static void check_stacks(const cJSON *expected, const meaning *seen)
{
    int count = 0;
    for (const trace *t = seen->traces; t < seen->traces + seen->trace_count; t++) {
        wide value = t->values[seen->type_count - 1];
        if (value == 0)
            continue;
        assert_string_equal(wide_text(value),
                            text_of("%.0f", member(expected, stack_text(t))->valuedouble));
        count++;
    }
    assert_int_equal(count, cJSON_GetArraySize(expected));
}

static meaning read_pprof_output(const proflint_report *report, const proflint_options *options)
{
    meaning seen = meaning_of(expect_repaired(report, options), NAMES);
    expect_peer_opens(output_of(report), &seen);
    return seen;
}

/* The traces of the last type, without the frame that names it. */
static meaning read_otlp_output(const proflint_report *report, const proflint_options *options)
{
    int layout = layout_named(proflint_report_layout(report, NULL));
    meaning all = otlp_meaning(expect_written(layout, expect_mended(report, options)), NAMES);
    expect_totals(report, &all);
    size_t count = 0;
    while (proflint_report_total(report, count))
        count++;
    const proflint_total *last = proflint_report_total(report, count - 1);
    assert_non_null(last);
    meaning seen = stacks_of(&all, text_of("%s/%s", last->type, last->unit));
    for (trace *t = seen.traces; t < seen.traces + seen.trace_count; t++) {
        t->frames++;
        t->depth--;
    }
    return seen;
}

typedef meaning output_reader(const proflint_report *report, const proflint_options *options);

static void check_repair(const cJSON *expected, bytes input, bool compacts, output_reader *read)
{
    proflint_options *options = new_options();
    proflint_options_set_switch(options, PROFLINT_COMPACT, compacts);
    for (const cJSON *option = member(expected, "options")->child; option; option = option->next) {
        assert_string_equal(option->valuestring, "--lossy");
        proflint_options_set_switch(options, PROFLINT_LOSSY, true);
    }

    const proflint_report *report = repair(options, input);
    if (member(expected, "exit")->valueint != 0) {
        expect_refused(report);
        return;
    }
    meaning seen = read(report, options);
    if (!compacts)
        assert_int_equal(same_bytes(output_of(report), input),
                         cJSON_IsTrue(member(expected, "unchanged")));
    if (!cJSON_IsNull(member(expected, "stacks")))
        check_stacks(member(expected, "stacks"), &seen);
}

static void check_cases(const char *folder, size_t least, output_reader *read)
{
    size_t checked = 0;
    for (int i = 0;; i++) {
        end_scope();
        const cJSON *item = cJSON_GetArrayItem(
            parse_json((const char *)read_shared("cases/expected.json").data), i);
        if (!item)
            break;
        const char *file = member_text(item, "file");
        if (strncmp(file, folder, strlen(folder)) != 0)
            continue;
        add_context("%s", file);
        bytes input = read_shared(text_of("cases/%s", file));
        check_finding(member(item, "finding"), input);
        check_repair(member(item, "repair"), input, false, read);
        add_context(", compacted");
        check_repair(member(item, "repair"), input, true, read);
        checked++;
    }
    assert_in_range(checked, least, SIZE_MAX);
}

TEST(the_pprof_cases_hold)
{
    check_cases("pprof/", 17, read_pprof_output);
}

TEST(the_otlp_cases_hold)
{
    check_cases("otlp/", 12, read_otlp_output);
}

TEST(the_delta_case_holds)
{
    check_cases("delta/", 1, read_pprof_output);
}

TEST(the_input_cases_hold)
{
    check_cases("input/", 8, read_pprof_output);
    const proflint_report *report = validate(NULL, read_shared("cases/input/svg-flame-graph.bin"));
    assert_non_null(strstr(expect_only(report, "input/not-a-profile")->message, "SVG"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(the_pprof_cases_hold), CASE(the_otlp_cases_hold),
                                       CASE(the_delta_case_holds), CASE(the_input_cases_hold)};
    return has_shared_folder() ? exit_status_with_peer(cmocka_run_group_tests(tests, NULL, NULL))
                               : EXIT_SKIPPED;
}
