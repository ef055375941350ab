/* Any input has a dump, and its lines say what the file does. */
#include "support/dump.h"

#include "support/faults.h"
#include "support/generate.h"
#include "support/otlp_generate.h"
#include "support/otlp_run.h"

static int any_layout(dice *d)
{
    return (int)roll_between(d, OLDEST_LAYOUT, NEWEST_LAYOUT);
}

static bytes healthy_json(dice *d)
{
    int layout = (int)roll_between(d, OLDEST_WRITTEN_LAYOUT, NEWEST_LAYOUT);
    return converted(converting_to("otlp-json", layout), generate_payload(d));
}

static void check_pprof(dice *d)
{
    bytes input = generate_payload(d);
    Profile *profile = parse(input);
    size_t frame_count = 0;
    EACH (sample, samples(profile))
        frame_count += frames(samples(profile).at[sample]).count;

    dump shown = dump_of(NULL, input);
    assert_int_equal(count_in(shown, "  sample["), samples(profile).count);
    assert_int_equal(count_in(shown, "  string_table["), strings(profile).count);
    assert_int_equal(count_in(shown, " -> location["), frame_count);
    assert_int_equal(count_in(shown, " -> no such "), 0);
    EACH (row, locations(profile))
        expect_in(shown,
                  text_of(": %" PRIu64 " -> location[%zu]", id_at(profile, LOCATIONS, row), row));
}

TEST(every_field_of_a_pprof_is_listed_and_resolved)
{
    for_each_seed(60, check_pprof);
}

static void check_otlp(dice *d)
{
    otlp payload = generate_otlp(d, any_layout(d), WITH_PROFILE_IDS);
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_layout(options, layout_name(payload.layout)),
                     PROFLINT_OK);
    dump shown = dump_of(options, encode(payload.root));
    expect_in(shown, text_of("layout: %s\n", layout_name(payload.layout)));
    assert_int_equal(count_in(shown, "  profiles["), profiles_of(payload).count);
    assert_int_equal(count_in(shown, " -> no such "), 0);
    assert_int_equal(count_in(shown, "(unknown)"), 0);
}

TEST(every_layout_of_otlp_is_resolved)
{
    for_each_seed(120, check_otlp);
}

/* A line that starts at a key has that key's name. */
static void check_json(dice *d)
{
    bytes input = healthy_json(d);
    dump shown = dump_of(NULL, input);
    const char *text = text_of("%.*s", (int)input.size, (const char *)input.data);
    const char *keys[] = {"typeStrindex", "nameStrindex", "dictionary"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *key = strstr(text, text_of("\"%s\":", keys[i]));
        if (key) {
            const char *line = line_at(shown, (size_t)(key - text));
            assert_non_null(strstr(line, text_of("%zu  ", (size_t)(key - text))));
            assert_non_null(strstr(line, keys[i]));
        }
    }
}

TEST(offsets_in_json_point_at_keys)
{
    for_each_seed(40, check_json);
}

static bytes faulty_input(dice *d)
{
    return one_in(d, 2) ? generate_faulty_profile(d, one_in(d, 2)).input
                        : generate_faulty_otlp(d, any_layout(d), 3).input;
}

/* Between a finding's line and its mark there are only other marks. */
static void check_marks(dice *d)
{
    dump shown = dump_of(NULL, faulty_input(d));
    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_finding(shown.report, i)); i++) {
        if (finding->offset == 0)
            continue;
        const char *at = strstr(shown.text, text_of("\n%s\n", line_at(shown, finding->offset)));
        const char *mark = strstr(at, text_of("[%s]: %s", finding->rule, finding->message));
        assert_non_null(mark);
        while ((at = strchr(at + 1, '\n')) < mark)
            assert_int_equal(at[1], '!');
    }
}

TEST(a_mark_follows_its_field)
{
    for_each_seed(150, check_marks);
}

static void check_damage(dice *d)
{
    bytes whole = one_in(d, 4) ? healthy_json(d) : faulty_input(d);
    whole = one_in(d, 8) ? gzip(whole) : whole;
    proflint_options *options = one_in(d, 2) ? options_with(PROFLINT_NOTES) : NULL;
    dump_of(options, slice(whole, 0, roll_below(d, whole.size)));
    dump_of(options, join(whole, whole));
    for (int i = 0; i < 4 && whole.size > 0; i++) {
        whole = mutate(d, whole);
        dump_of(options, whole);
    }
}

TEST(cut_joined_and_mutated_files_have_a_dump)
{
    for_each_seed(150, check_damage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(every_field_of_a_pprof_is_listed_and_resolved),
        CASE(every_layout_of_otlp_is_resolved),
        CASE(offsets_in_json_point_at_keys),
        CASE(a_mark_follows_its_field),
        CASE(cut_joined_and_mutated_files_have_a_dump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
