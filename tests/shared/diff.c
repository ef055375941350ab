/* Real files equal their repairs and conversions, and one change in any of them is found. */
#include <stdlib.h>

#include "support/otlp_run.h"
#include "support/shared.h"

enum {
    LARGE = 25000, /* bytes; such a file gets its three changes at once */
};

static const char *compare(bytes a, bytes b, bool is_equal)
{
    proflint_report *report = new_report();
    assert_int_equal(proflint_diff(report, NULL, a.data, a.size, b.data, b.size), PROFLINT_OK);
    const char *json =
        release_with_scope(proflint_render_diff(report, PROFLINT_STYLE_JSON, "a", "b"), free);
    EXPECT(proflint_report_ok(report) == is_equal, "the wrong verdict: %s", json);
    return json;
}

static void expect_text(const char *json, const char *part)
{
    EXPECT(strstr(json, part), "no %s in %s", part, json);
}

/* The first sample from `start` on, and round, that has a value and a frame; NULL if none has. */
static Sample *find_sample(Profile *profile, size_t start)
{
    samples_list all = samples(profile);
    EACH (i, all) {
        Sample *sample = all.at[(start + i) % all.count];
        EACH (k, values(sample))
            if (values(sample).at[k] != 0 && frames(sample).count > 0)
                return sample;
    }
    return NULL;
}

static void change_value(Profile *profile)
{
    values(find_sample(profile, 0)).at[0]++;
}

static void change_frame(Profile *profile)
{
    uint64_t id = 0;
    EACH (i, locations(profile))
        id = id_at(profile, LOCATIONS, i) > id ? id_at(profile, LOCATIONS, i) : id;
    Location *location = PB(Profile_add_location)(profile, scope_arena());
    PB(Location_set_id)(location, id + 1);
    PB(Location_set_address)(location, 0xabcdef);
    frames_list stack = frames(find_sample(profile, samples(profile).count / 3));
    stack.at[stack.count / 2] = id + 1;
}

static void change_label(Profile *profile)
{
    Sample *sample = find_sample(profile, samples(profile).count * 2 / 3);
    Label *label = labels(sample).count > 0 ? labels(sample).at[0]
                                            : PB(Sample_add_label)(sample, scope_arena());
    if (PB(Label_key)(label) == 0)
        PB(Label_set_key)(label, add_string(profile, "planted"));
    PB(Label_set_str)(label, add_string(profile, "changed"));
}

static const struct {
    void (*apply)(Profile *profile);
    const char *signs[2];
} changes[] = {
    {change_value, {"\"changed\":{\"count\":1,", "\"equal\":false}"}},
    {change_frame, {"\"frames\":{\"count\":1,", "\"b\":\"0xabcdef\""}},
    {change_label, {"\"labels\":{\"count\":1,", "\\\"changed\\\""}},
};

static void find_changes(bytes input, bytes plain, size_t first, size_t count)
{
    Profile *profile = parse(plain);
    if (!find_sample(profile, 0))
        return;
    for (size_t i = first; i < first + count; i++)
        changes[i].apply(profile);
    const char *json = compare(input, serialize(profile), false);
    for (size_t i = first; i < first + count; i++) {
        expect_text(json, changes[i].signs[0]);
        expect_text(json, changes[i].signs[1]);
    }
    expect_text(json, "\"lost\":{\"count\":0,");
    expect_text(json, "\"added\":{\"count\":0,");
}

static void check_pprof(const char *file)
{
    bytes input = read_shared(text_of("corpus/pprof/%s", file));
    proflint_options *compacting = options_with(PROFLINT_COMPACT);
    proflint_options_set_compression(compacting, PROFLINT_COMPRESS_NONE);
    const proflint_report *report = repair(compacting, input);
    expect_ok(report);
    compare(input, output_of(report), true);
    compare(input, converted(converting_to("otlp", 0), input), true);

    bool is_readable = !strstr(file, ".lz4") && !strstr(file, ".zst");
    bytes plain = is_readable ? input : output_of(report);
    size_t step = input.size > LARGE ? COUNT_OF(changes) : 1;
    for (size_t i = 0; i < COUNT_OF(changes); i += step)
        find_changes(input, plain, i, step);
}

TEST(a_pprof_equals_its_repair_and_conversion_but_no_changed_copy)
{
    size_t count = 0;
    for (entry row; read_entry("pprof", count, &row); count++) {
        add_context("%s", cell(row, "file"));
        check_pprof(cell(row, "file"));
        end_scope();
    }
    assert_in_range(count, 40, SIZE_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_pprof_equals_its_repair_and_conversion_but_no_changed_copy),
    };
    return has_shared_folder() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
