/* Removing a sample type leaves every other as it was, in pprof and in each OTLP layout. */
#include "support/generate.h"
#include "support/otlp_generate.h"
#include "support/otlp_run.h"

static size_t count_totals(const proflint_report *report)
{
    size_t count = 0;
    while (proflint_report_total(report, count))
        count++;
    return count;
}

static const char *type_of(const proflint_total *total)
{
    return text_of("%s/%s", total->type, total->unit);
}

/* `layout` is 0 for a pprof. */
static meaning read_by_type(int layout, bytes input)
{
    if (layout == 0) {
        meaning columns = meaning_of(parse_conforming(input), NAMES);
        return by_type(&columns);
    }
    otlp payload = parse_otlp(layout, input);
    assert_null(why_otlp_is_broken(payload));
    return otlp_meaning(payload, NAMES);
}

static void check_choice(dice *d, int layout, bytes input)
{
    const proflint_report *whole = repair(NULL, input);
    size_t count = count_totals(whole);
    size_t named = roll_below(d, count);
    bool keeps = one_in(d, 2);
    proflint_options *options = new_options();
    if (layout != 0)
        proflint_options_set_layout(options, layout_name(layout));
    proflint_options_set_max_loss(options, 0);
    proflint_options_add_types(options, keeps ? PROFLINT_KEEP_TYPES : PROFLINT_DROP_TYPES,
                               type_of(proflint_report_total(whole, named)));
    const proflint_report *report = repair(options, input);
    if (count == 1 && !keeps) {
        expect_refused(report);
        expect_only(report, "delta/dropped-type");
        return;
    }

    expect_no_findings(report);
    assert_int_equal(count_totals(report), count);
    meaning before = read_by_type(layout, input);
    meaning after = read_by_type(layout, output_of(report));
    for (size_t i = 0; i < count; i++) {
        const proflint_total *total = proflint_report_total(report, i);
        bool is_named = strcmp(type_of(total), type_of(proflint_report_total(whole, named))) == 0;
        assert_int_equal(total->is_dropped, is_named != keeps);
        assert_string_equal(total->after, total->is_dropped ? "0" : total->before);
        meaning expected = stacks_of(&before, total->is_dropped ? "none" : type_of(total));
        meaning seen = stacks_of(&after, type_of(total));
        expect_same_traces(&expected, &seen);
    }
    assert_false(proflint_report_changed(repair(options, output_of(report))));
}

static void check_pprof(dice *d)
{
    check_choice(d, 0, generate_payload(d));
}

TEST(a_pprof_loses_just_the_columns_named)
{
    for_each_seed(80, check_pprof);
}

static void check_otlp(dice *d)
{
    int layout = (int)roll_between(d, OLDEST_LAYOUT, NEWEST_LAYOUT);
    add_context(", layout 1.%d", layout);
    check_choice(d, layout, encode(generate_otlp(d, layout, WITH_PROFILE_IDS).root));
}

TEST(otlp_loses_just_the_types_named)
{
    for_each_seed(200, check_otlp);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(a_pprof_loses_just_the_columns_named),
                                       CASE(otlp_loses_just_the_types_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
