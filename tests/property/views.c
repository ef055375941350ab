/* The views that mend, on healthy, faulty and damaged inputs. */
#include "support/dump.h"
#include "support/faults.h"
#include "support/generate.h"
#include "support/meaning.h"
#include "support/mutants.h"
#include "support/otlp_generate.h"

static proflint_options *roll_options(dice d)
{
    proflint_options *options = options_with(PROFLINT_EXACT);
    proflint_options_set_switch(options, PROFLINT_LOSSY, one_in(&d, 2));
    proflint_options_set_switch(options, PROFLINT_NOTES, one_in(&d, 4));
    proflint_options_set_max_loss(options, 100);
    return options;
}

static wide decimal_at(const char *text)
{
    bool is_negative = *text == '-';
    wide number = 0;
    for (text += is_negative; *text >= '0' && *text <= '9'; text++)
        number = 10 * number + (*text - '0');
    return is_negative ? -number : number;
}

static wide sum_of_folded(const char *text)
{
    wide sum = 0;
    const char *value = text;
    for (; *text; text++) {
        value = *text == ' ' ? text + 1 : value;
        sum += *text == '\n' ? decimal_at(value) : 0;
    }
    return sum;
}

/* A quote within a string is escaped, so `key` is found nowhere else. */
static wide sum_of_key(const char *json, const char *key)
{
    wide sum = 0;
    for (size_t size = strlen(key); *json; json++)
        sum += *json == *key && strncmp(json, key, size) == 0 ? decimal_at(json + size) : 0;
    return sum;
}

static bool is_a_total(const proflint_report *report, const char *number)
{
    const proflint_total *total;
    for (size_t i = 0; (total = proflint_report_total(report, i)); i++)
        if (strcmp(total->after, number) == 0)
            return true;
    return !proflint_report_total(report, 0) && strcmp(number, "0") == 0;
}

/* All views are made or none, always where a repair is, and they have the ledger's total. */
static void check_views(dice options, bytes input)
{
    dump stacks = view_of("stacks", roll_options(options), input);
    dump folded = view_of("folded", roll_options(options), input);
    bool is_made = proflint_report_ok(stacks.report);
    assert_true(is_made || !proflint_report_ok(repair(roll_options(options), input)));
    assert_int_equal(proflint_report_ok(folded.report), is_made);
    assert_true(is_made || stacks.size + folded.size == 0);

    const char *total = wide_text(sum_of_key(stacks.text, "\"total\":"));
    assert_string_equal(wide_text(sum_of_key(stacks.text, "\"flat\":")), total);
    assert_string_equal(wide_text(sum_of_folded(folded.text)), total);
    assert_true(is_a_total(stacks.report, total));

    static const char *const others[] = {"summary", "top", "tree"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        dump shown = view_of(others[i], roll_options(options), input);
        assert_int_equal(proflint_report_ok(shown.report), is_made);
        if (is_made && proflint_report_total(shown.report, 0))
            expect_in(shown, total);
    }
}

static bytes any_input(dice *d)
{
    if (one_in(d, 2))
        return one_in(d, 2) ? generate_faulty_profile(d, one_in(d, 2)).input
                            : mutate_structure(d, generate_payload(d));
    return generate_faulty_otlp(d, (int)roll_between(d, OLDEST_LAYOUT, NEWEST_LAYOUT), 3).input;
}

static void check_damage(dice *d)
{
    bytes input = any_input(d);
    check_views(*d, input);
    if (input.size > 0)
        check_views(*d, one_in(d, 2) ? mutate_delivery(d, input) : mutate(d, input));
}

TEST(views_agree_with_each_other_and_with_repair)
{
    for_each_seed(60, check_damage);
}

static void check_mended(dice *d)
{
    bytes input = generate_faulty_profile(d, false).input;
    bytes repaired = output_of(repair(NULL, input));
    assert_string_equal(view_of("folded", NULL, input).text,
                        view_of("folded", NULL, repaired).text);
}

TEST(a_faulty_profile_looks_like_its_repair)
{
    for_each_seed(40, check_mended);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(views_agree_with_each_other_and_with_repair),
        CASE(a_faulty_profile_looks_like_its_repair),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
