/* Healthy profiles raise no alarm and are left alone; compacting them keeps their meaning. */
#include "support/generate.h"
#include "support/rewire.h"
#include "support/run.h"

static void check_untouched(dice *d)
{
    bytes payload = generate_payload(d);
    bytes input = one_in(d, 4) ? gzip(payload) : payload;
    parse_conforming(input);
    expect_no_findings(validate(NULL, input));
    assert_true(proflint_report_ok(validate(options_with(PROFLINT_NOTES), input)));

    const proflint_options *options = one_in(d, 2) ? options_with(PROFLINT_LOSSY) : NULL;
    const proflint_report *report = repair(options, input);
    expect_repaired(report, options);
    assert_false(proflint_report_changed(report));
    assert_null(proflint_report_fix(report, 0));
    assert_true(same_bytes(output_of(report), input));
}

TEST(healthy_profiles_come_out_byte_for_byte)
{
    for_each_seed(250, check_untouched);
}

static void add_waste(Profile *profile)
{
    add_string(profile, "unused string");
    Function *function = PB(Profile_add_function)(profile, scope_arena());
    PB(Function_set_id)(function, UINT64_C(0x1234567890abcdef));
    PB(Function_set_name)(function, add_string(profile, "unused function"));
}

static void check_compacted(dice *d)
{
    bytes plain = serialize(generate_profile(d));
    bytes payload = one_in(d, 2) ? add_unknown_fields(d, &pprof_shape, plain) : plain;
    Profile *profile = parse(payload);
    size_t functions_in_use = functions(profile).count;
    add_waste(profile);
    const proflint_options *options = options_with(PROFLINT_COMPACT);
    Profile *output =
        expect_repaired(repair(options, rewire(d, &pprof_shape, serialize(profile))), options);

    meaning expected = meaning_of(profile, EVERYTHING);
    meaning seen = meaning_of(output, EVERYTHING);
    expect_same_meaning(&expected, &seen);

    assert_true(functions(output).count <= functions_in_use);
    if (payload.size > plain.size) {
        /* An unknown field may hold a string index, so the strings must stay where they are. */
        assert_int_equal(strings(output).count, strings(profile).count);
        return;
    }
    assert_int_equal(samples(output).count, seen.trace_count);
    EACH (i, strings(output))
        assert_null(strstr(string_at(output, (int64_t)i), "unused"));
}

TEST(compacting_removes_waste_and_keeps_meaning)
{
    for_each_seed(200, check_compacted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(healthy_profiles_come_out_byte_for_byte),
        CASE(compacting_removes_waste_and_keeps_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
