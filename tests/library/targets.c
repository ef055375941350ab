/* What the library does for any target. Those used here only stand for all. */
#include "support/baseline.h"
#include "support/generate.h"
#include "support/otlp_run.h"

#define ACCEPTED PROFLINT_VERDICT_ACCEPTED
#define LOSSY PROFLINT_VERDICT_LOSSY
#define REJECTED PROFLINT_VERDICT_REJECTED

static proflint_options *aiming(proflint_options *options, const char *targets)
{
    assert_int_equal(proflint_options_add_targets(options, targets), PROFLINT_OK);
    return options;
}

static proflint_options *for_targets(const char *targets)
{
    return aiming(new_options(), targets);
}

/* Such as "pprof:accepted pgo:rejected". */
static const char *verdicts_of(const proflint_report *report)
{
    static const char *const words[] = {"accepted", "lossy", "rejected"};
    builder text = {0};
    const proflint_judgement *judgement;
    for (size_t i = 0; (judgement = proflint_report_verdict(report, i)); i++)
        put_text(&text,
                 text_of("%s%s:%s", i ? " " : "", judgement->target, words[judgement->verdict]));
    return text.size > 0 ? built_text(&text) : "";
}

static void expect_holds(const char *text, const char *part)
{
    EXPECT(text && strstr(text, part), "no \"%s\" in \"%s\"", part, text ? text : "");
}

static Profile *healthy(void)
{
    Profile *profile = small_profile();
    add_sample(profile, 1, 10);
    return profile;
}

static void add_stackless(Profile *profile, int64_t value)
{
    Sample *sample = PB(Profile_add_sample)(profile, scope_arena());
    PB(Sample_add_value)(sample, value, scope_arena());
}

static bytes with_inverted_mapping(void)
{
    Profile *profile = healthy();
    Mapping *mapping = PB(Profile_add_mapping)(profile, scope_arena());
    PB(Mapping_set_id)(mapping, 1);
    PB(Mapping_set_memory_start)(mapping, 0x2000);
    PB(Mapping_set_memory_limit)(mapping, 0x1000);
    return serialize(profile);
}

/* Its one function calls itself. */
static Profile *from_go(const char *file)
{
    Profile *profile = healthy();
    PB(Sample_add_location_id)(samples(profile).at[0], 1, scope_arena());
    PB(Function_set_filename)(functions(profile).at[0], add_string(profile, file));
    PB(Function_set_start_line)(functions(profile).at[0], 5);
    PB(Line_set_line)(lines(locations(profile).at[0]).at[0], 7);
    return profile;
}

static bytes as_otlp(int layout)
{
    return gunzip(converted(converting_to("otlp", layout), serialize(healthy())));
}

TEST(targets_add_up_and_keep_one_order)
{
    bytes input = serialize(healthy());
    assert_string_equal(verdicts_of(validate(NULL, input)), "");
    proflint_options *options = aiming(for_targets("perfetto"), "pgo,pprof,pgo");
    assert_string_equal(verdicts_of(validate(options, input)),
                        "pprof:accepted pgo:rejected perfetto:accepted");
}

TEST(bad_names_change_nothing)
{
    proflint_options *options = for_targets("pprof");
    assert_int_equal(proflint_options_add_targets(options, "pgo,pyro"), PROFLINT_BAD_ARGUMENT);
    static const char *const limits[] = {"samples", "pprof.samples", "pyro.samples", "pyroscope."};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        assert_int_equal(proflint_options_set_target_limit(options, limits[i], 1),
                         PROFLINT_BAD_ARGUMENT);
    assert_string_equal(verdicts_of(validate(options, serialize(healthy()))), "pprof:accepted");
}

TEST(a_finding_has_a_judgement_for_each_target_and_the_gravest_sets_its_severity)
{
    bytes input = with_inverted_mapping();
    const char *rule = "mapping/inverted-range";
    assert_int_equal(expect_only(validate(for_targets("pprof"), input), rule)->severity,
                     PROFLINT_WARNING);

    const proflint_report *report = validate(for_targets("pprof,perfetto"), input);
    const proflint_finding *finding = expect_only(report, rule);
    assert_int_equal(finding->severity, PROFLINT_ERROR);
    assert_int_equal(finding->judgement_count, 2);
    assert_int_equal(finding->judgements[0]->verdict, ACCEPTED);
    assert_int_equal(finding->judgements[1]->verdict, REJECTED);
    assert_string_equal(finding->judgements[1]->reason, "Perfetto aborts on the mapping");
    assert_string_equal(proflint_report_verdict(report, 1)->reason, rule);
}

TEST(dropped_samples_are_weighed)
{
    static const struct {
        int64_t kept;
        int64_t dropped[2];
        const char *reason;
    } cases[] = {
        {969, {20, -11}, "Perfetto drops 2 samples, 3.1% of cpu"},
        {0, {7, 0}, "Perfetto drops 1 sample, 100% of cpu"},
        {1, {99999, 0}, "Perfetto drops 1 sample, over 99.9% of cpu"},
        {INT64_C(1) << 40, {1, 0}, "Perfetto drops 1 sample, under 0.01% of cpu"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Profile *profile = small_profile();
        add_sample(profile, 1, cases[i].kept);
        add_stackless(profile, cases[i].dropped[0]);
        add_stackless(profile, cases[i].dropped[1]);
        const proflint_report *report = validate(for_targets("perfetto"), serialize(profile));
        const proflint_finding *finding = expect_finding(report, "sample/empty-stack");
        assert_int_equal(finding->judgements[0]->verdict, LOSSY);
        assert_string_equal(finding->judgements[0]->reason, cases[i].reason);
    }
}

TEST(ignored_and_known_findings_still_decide)
{
    const struct {
        bytes input;
        const char *rule;
        const char *target;
    } cases[] = {{with_inverted_mapping(), "mapping/inverted-range", "perfetto"},
                 {serialize(healthy()), "pgo/no-start-line", "pgo"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        proflint_options *options = for_targets(cases[i].target);
        assert_int_equal(proflint_options_ignore(options, cases[i].rule), PROFLINT_OK);
        const proflint_report *report = validate(options, cases[i].input);
        expect_no_findings(report);
        assert_int_equal(proflint_report_verdict(report, 0)->verdict, REJECTED);
    }

    const proflint_report *report =
        validate(aiming(knowing(baseline_of(cases[0].input)), "perfetto"), cases[0].input);
    expect_no_findings(report);
    assert_string_equal(verdicts_of(report), "perfetto:rejected");
}

TEST(an_ignored_finding_decides_by_a_reaction_to_its_family)
{
    Profile *profile = healthy();
    PB(Location_set_mapping_id)(locations(profile).at[0], 9);
    proflint_options *options = for_targets("parca");
    assert_int_equal(proflint_options_ignore(options, "index"), PROFLINT_OK);
    assert_string_equal(verdicts_of(validate(options, serialize(profile))), "parca:rejected");
}

TEST(a_judgement_is_of_its_own_fault_in_a_file_that_is_refused)
{
    for (size_t depth = 1; depth <= 2; depth++) {
        Profile *profile = healthy();
        add_stackless(profile, 1);
        Sample *sample = add_sample(profile, 1, 10);
        for (size_t i = 1; i <= depth; i++)
            PB(Sample_add_location_id)(sample, i < depth ? 1 : 9, scope_arena());
        for (int i = 0; i < 5; i++)
            add_stackless(profile, 1);
        const proflint_report *report = validate(for_targets("pgo"), serialize(profile));
        assert_string_equal(verdicts_of(report), "pgo:rejected");
        assert_int_equal(expect_finding(report, "index/dangling-location")->judgements[0]->verdict,
                         depth == 1 ? REJECTED : ACCEPTED);
    }
}

TEST(all_is_those_that_read_the_format)
{
    const proflint_options *options = for_targets("all");
    const char *of_pprof = verdicts_of(validate(options, serialize(healthy())));
    const char *of_otlp = verdicts_of(validate(options, as_otlp(0)));
    static const char *const pprof_only[] = {"pprof:", "perfetto:"};
    static const char *const otlp_only[] = {"otel:", "profcheck:"};
    for (size_t i = 0; i < 2; i++) {
        assert_true(strstr(of_pprof, pprof_only[i]) && !strstr(of_otlp, pprof_only[i]));
        assert_true(strstr(of_otlp, otlp_only[i]) && !strstr(of_pprof, otlp_only[i]));
    }
    assert_string_equal(verdicts_of(validate(options, LITERAL("<html>"))), "");
}

TEST(all_has_pgo_only_for_cpu_profiles_of_go)
{
    const proflint_options *options = for_targets("all");
    expect_holds(verdicts_of(validate(options, serialize(from_go("main.go")))), "pgo:accepted");
    assert_null(strstr(verdicts_of(validate(options, serialize(from_go("main.rs")))), "pgo"));
    assert_null(strstr(verdicts_of(validate(options, LITERAL(""))), "pgo"));

    Profile *wall = from_go("main.go");
    PB(ValueType_set_type)(types(wall).at[0], add_string(wall, "wall"));
    assert_null(strstr(verdicts_of(validate(options, serialize(wall))), "pgo"));
}

TEST(a_remark_goes_with_the_verdict)
{
    Profile *profile = from_go("main.go");
    add_sample(profile, 1, 30);
    const proflint_report *report = validate(for_targets("pgo"), serialize(profile));
    expect_no_findings(report);
    expect_holds(proflint_report_verdict(report, 0)->reason, "25% of cpu has the call edges");
}

TEST(a_refusal_is_found_behind_tables_in_doubt)
{
    /* A doc_url of the wrong wire type, which the compiler skips, stops the later rules. */
    bytes input = join(serialize(healthy()), LITERAL("\x7a\x01x"));
    const proflint_report *report = validate(for_targets("pgo"), input);
    assert_string_equal(verdicts_of(report), "pgo:rejected");
    input = join(serialize(from_go("main.go")), LITERAL("\x7a\x01x"));
    assert_string_equal(verdicts_of(validate(for_targets("pprof,pgo"), input)),
                        "pprof:rejected pgo:accepted");
}

TEST(a_named_target_that_cannot_read_the_format_is_told_what_helps)
{
    const proflint_report *report = validate(for_targets("pprof"), as_otlp(0));
    assert_string_equal(verdicts_of(report), "pprof:rejected");
    expect_holds(expect_only(report, "input/unread-format")->remedy, "--to pprof");

    report = validate(for_targets("pprof,otel"), serialize(healthy()));
    assert_string_equal(verdicts_of(report), "pprof:accepted otel:rejected");
    expect_holds(expect_only(report, "input/unread-format")->remedy, "--to otlp");
    expect_refused(repair(for_targets("otel"), serialize(healthy())));
}

static bytes record(bytes payload)
{
    builder out = {0};
    for (int shift = 24; shift >= 0; shift -= 8)
        put_byte(&out, (uint8_t)(payload.size >> shift));
    put(&out, payload);
    return built(&out);
}

TEST(the_worst_record_decides)
{
    bytes new = record(as_otlp(0));
    bytes old = record(as_otlp(7));
    const proflint_options *options = for_targets("otel");
    assert_string_equal(verdicts_of(validate(options, join(new, new))), "otel:accepted");
    assert_string_equal(verdicts_of(validate(options, join(new, old))), "otel:rejected");
    assert_string_equal(verdicts_of(validate(options, join(old, new))), "otel:rejected");
    assert_string_equal(verdicts_of(repair(options, join(old, new))), "otel:accepted");
}

TEST(a_repair_judges_its_output_or_else_its_input)
{
    proflint_options *options = for_targets("perfetto");
    const proflint_report *report = repair(options, with_inverted_mapping());
    expect_refused(report);
    assert_string_equal(verdicts_of(report), "perfetto:rejected");

    assert_int_equal(proflint_options_set_switch(options, PROFLINT_LOSSY, true), PROFLINT_OK);
    report = repair(options, with_inverted_mapping());
    expect_repaired(report, options);
    assert_string_equal(verdicts_of(report), "perfetto:accepted");
}

TEST(a_conversion_judges_its_output)
{
    assert_string_equal(
        verdicts_of(convert(aiming(converting_to("pprof", 0), "pprof"), as_otlp(0))),
        "pprof:accepted");
    bytes input = serialize(healthy());
    assert_string_equal(verdicts_of(convert(aiming(converting_to("otlp", 0), "otel"), input)),
                        "otel:accepted");

    const proflint_report *report = convert(aiming(converting_to("otlp", 0), "pprof"), input);
    expect_refused(report);
    assert_string_equal(verdicts_of(report), "pprof:rejected");
}

TEST(a_layout_that_a_target_misreads_is_not_written)
{
    const proflint_report *report =
        convert(aiming(converting_to("otlp", 7), "otel"), serialize(healthy()));
    expect_refused(report);
    expect_holds(expect_finding(report, "otlp/old-layout")->needs, "--to-layout");
}

static proflint_report *repair_to_zstd(proflint_options *options)
{
    assert_int_equal(proflint_options_set_compression(options, PROFLINT_COMPRESS_ZSTD),
                     PROFLINT_OK);
    return repair(options, serialize(healthy()));
}

TEST(a_pprof_is_written_with_zstd_only_if_every_target_reads_that)
{
    assert_true(same_bytes(unzstd(output_of(repair_to_zstd(for_targets("perfetto")))),
                           serialize(healthy())));
    expect_refused(repair_to_zstd(for_targets("perfetto,pprof")));
    expect_refused(repair_to_zstd(for_targets("all")));
    expect_refused(repair_to_zstd(new_options()));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(targets_add_up_and_keep_one_order),
        CASE(bad_names_change_nothing),
        CASE(a_finding_has_a_judgement_for_each_target_and_the_gravest_sets_its_severity),
        CASE(dropped_samples_are_weighed),
        CASE(ignored_and_known_findings_still_decide),
        CASE(an_ignored_finding_decides_by_a_reaction_to_its_family),
        CASE(a_judgement_is_of_its_own_fault_in_a_file_that_is_refused),
        CASE(all_is_those_that_read_the_format),
        CASE(all_has_pgo_only_for_cpu_profiles_of_go),
        CASE(a_remark_goes_with_the_verdict),
        CASE(a_refusal_is_found_behind_tables_in_doubt),
        CASE(a_named_target_that_cannot_read_the_format_is_told_what_helps),
        CASE(the_worst_record_decides),
        CASE(a_repair_judges_its_output_or_else_its_input),
        CASE(a_conversion_judges_its_output),
        CASE(a_layout_that_a_target_misreads_is_not_written),
        CASE(a_pprof_is_written_with_zstd_only_if_every_target_reads_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
