/* Folding meets its limits, keeps totals, and only ever gives weight to a caller. */
#include <stdlib.h>

#include "support/generate.h"
#include "support/otlp_run.h"
#include "support/pyroscope.h"

enum {
    FUNCTION_COUNT = 12,
    ROOT_COUNT = 2,
    LABEL_COUNT = 3,
    DEEPEST = 8,
    LEAST_SAMPLES = ROOT_COUNT * LABEL_COUNT,
};

static Profile *new_profile(size_t columns, size_t function_count)
{
    upb_Arena *arena = scope_arena();
    Profile *profile = small_profile();
    for (size_t column = 1; column < columns; column++) {
        ValueType *type = PB(Profile_add_sample_type)(profile, arena);
        PB(ValueType_set_type)(type, add_string(profile, text_of("column%zu", column)));
        PB(ValueType_set_unit)(type, 2);
    }
    PB(Profile_set_period_type)(profile, types(profile).at[0]);
    PB(Profile_set_period)(profile, 1);
    for (uint64_t id = 2; id <= function_count; id++) {
        Function *function = PB(Profile_add_function)(profile, arena);
        PB(Function_set_id)(function, id);
        PB(Function_set_name)(function, add_string(profile, text_of("function%" PRIu64, id)));
        Location *location = PB(Profile_add_location)(profile, arena);
        PB(Location_set_id)(location, id);
        PB(Line_set_function_id)(PB(Location_add_line)(location, arena), id);
    }
    return profile;
}

static int64_t roll_value(dice *d)
{
    return (int64_t)roll_below(d, (size_t)1 << roll_below(d, 16));
}

static Profile *roll_profile(dice *d)
{
    upb_Arena *arena = scope_arena();
    size_t columns = roll_between(d, 1, 3);
    size_t breadth = roll_between(d, 2, FUNCTION_COUNT);
    Profile *profile = new_profile(columns, FUNCTION_COUNT);
    int64_t key = add_string(profile, "user");
    int64_t users[LABEL_COUNT] = {0, add_string(profile, "ada"), add_string(profile, "bob")};
    for (size_t count = roll_between(d, 20, 200); count > 0; count--) {
        Sample *sample = PB(Profile_add_sample)(profile, arena);
        for (size_t depth = roll_between(d, 1, DEEPEST); depth > 0; depth--)
            PB(Sample_add_location_id)
        (sample, roll_between(d, 1, depth > 1 ? breadth : ROOT_COUNT), arena);
        for (size_t column = 0; column < columns; column++)
            PB(Sample_add_value)(sample, roll_value(d), arena);
        int64_t user = PICK(d, users);
        if (user != 0) {
            Label *label = PB(Sample_add_label)(sample, arena);
            PB(Label_set_key)(label, key);
            PB(Label_set_str)(label, user);
        }
    }
    return profile;
}

/* A stack counts as its own caller. */
static bool calls(const trace *caller, const trace *callee)
{
    bool is_prefix = caller->depth <= callee->depth && caller->labels->hash == callee->labels->hash;
    for (size_t i = 0; is_prefix && i < caller->depth; i++)
        is_prefix = caller->frames[i]->hash == callee->frames[i]->hash;
    return is_prefix;
}

static size_t nearest_caller(const meaning *m, const trace *callee)
{
    size_t nearest = m->trace_count;
    for (size_t i = 0; i < m->trace_count; i++)
        if (calls(&m->traces[i], callee) &&
            (nearest == m->trace_count || m->traces[i].depth > m->traces[nearest].depth))
            nearest = i;
    EXPECT(nearest < m->trace_count, "%s has no caller left", stack_text(callee));
    return nearest;
}

/* Each stack of the output has just the weight of those that it is the nearest caller of. Returns
 * what has moved of each column. */
static const wide *expect_folded(const meaning *before, const meaning *after)
{
    size_t columns = before->type_count;
    wide *sums = NEW(wide, after->trace_count * columns);
    wide *moved = NEW(wide, columns);
    for (const trace *t = before->traces; t < before->traces + before->trace_count; t++) {
        size_t home = nearest_caller(after, t);
        for (size_t column = 0; column < columns; column++) {
            sums[home * columns + column] += t->values[column];
            moved[column] += after->traces[home].depth < t->depth ? t->values[column] : 0;
        }
    }
    for (size_t i = 0; i < after->trace_count; i++) {
        assert_true(after->traces[i].depth > 0);
        assert_memory_equal(after->traces[i].values, &sums[i * columns], columns * sizeof *sums);
    }
    assert_string_equal(totals_text(before), totals_text(after));
    return moved;
}

static void fold_pprof(dice *d)
{
    Profile *profile = roll_profile(d);
    bytes input = serialize(profile);
    size_t most_samples = roll_between(d, LEAST_SAMPLES, samples(profile).count);
    size_t most_bytes = one_in(d, 2) ? roll_between(d, 400, input.size) : SIZE_MAX;
    proflint_options *options = lossy_for("pyroscope", 100);
    set_pyroscope_limit(options, "samples", most_samples);
    set_pyroscope_limit(options, "burst-bytes", most_bytes);

    const proflint_report *report = repair(options, input);
    Profile *output = expect_repaired(report, options);
    expect_all_verdicts(report, PROFLINT_VERDICT_ACCEPTED);
    assert_true(same_bytes(output_of(repair(options, input)), output_of(report)));
    assert_in_range(samples(output).count, 1, most_samples);
    assert_in_range(serialize(output).size + SERIES_LABEL_BYTES, 1, most_bytes);

    meaning before = meaning_of(profile, STACKS);
    meaning after = meaning_of(output, STACKS);
    const wide *moved = expect_folded(&before, &after);
    for (size_t column = 0; column < before.type_count; column++)
        assert_string_equal(proflint_report_total(report, column)->lost, wide_text(moved[column]));
    if (most_bytes == SIZE_MAX && before.trace_count <= most_samples)
        expect_same_traces(&before, &after);
}

TEST(a_pprof_is_folded_into_callers)
{
    for_each_seed(150, fold_pprof);
}

static void fold_otlp(dice *d)
{
    Profile *profile = roll_profile(d);
    bytes input = converted(converting_to("otlp", 0), serialize(profile));
    proflint_options *options = lossy_for("pyroscope", 100);
    set_pyroscope_limit(options, "samples", roll_between(d, LEAST_SAMPLES, 100));
    set_pyroscope_limit(options, "burst-bytes", roll_between(d, 500, 4000));
    set_pyroscope_limit(options, "depth", roll_between(d, DEEPEST - 2, DEEPEST + 2));
    const proflint_report *report = repair(options, input);
    expect_mended(report, options);
    expect_all_verdicts(report, PROFLINT_VERDICT_ACCEPTED);
}

TEST(otlp_is_folded_too)
{
    for_each_seed(50, fold_otlp);
}

static int compare_values(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* Of leaves under one root, one more than the surplus must go, and the lightest weigh least. */
static void fold_leaves(dice *d)
{
    size_t count = roll_between(d, 10, 300);
    size_t most = roll_between(d, 1, count - 1);
    Profile *profile = new_profile(1, count + 1);
    int64_t *weights = NEW(int64_t, count);
    for (size_t i = 0; i < count; i++) {
        weights[i] = roll_value(d) + 1;
        PB(Sample_add_location_id)(add_sample(profile, i + 2, weights[i]), 1, scope_arena());
    }
    qsort(weights, count, sizeof *weights, compare_values);
    int64_t least = 0;
    for (size_t i = 0; i <= count - most; i++)
        least += weights[i];

    proflint_options *options = lossy_for("pyroscope", 100);
    set_pyroscope_limit(options, "samples", most);
    const proflint_report *report = repair(options, serialize(profile));
    expect_repaired(report, options);
    assert_in_range(strtoll(proflint_report_total(report, 0)->lost, NULL, 10), least,
                    least + least / 32);

    proflint_options_set_max_loss(options, proflint_report_total(report, 0)->lost_percent * 0.9);
    expect_refused(repair(options, serialize(profile)));
}

TEST(little_more_than_the_least_weight_moves)
{
    for_each_seed(50, fold_leaves);
}

static void cut_deep_stacks(dice *d)
{
    Profile *profile = roll_profile(d);
    size_t most = roll_between(d, 1, DEEPEST);
    proflint_options *options = lossy_for("pyroscope", 100);
    set_pyroscope_limit(options, "depth", most);
    const proflint_report *report = repair(options, serialize(profile));
    meaning before = meaning_of(profile, STACKS);
    meaning after = meaning_of(expect_repaired(report, options), STACKS);
    assert_string_equal(proflint_report_total(report, 0)->lost,
                        wide_text(expect_folded(&before, &after)[0]));
    for (const trace *t = before.traces; t < before.traces + before.trace_count; t++)
        assert_int_equal(after.traces[nearest_caller(&after, t)].depth,
                         t->depth < most ? t->depth : most);
}

TEST(deep_stacks_lose_only_their_leaf_ends)
{
    for_each_seed(20, cut_deep_stacks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_pprof_is_folded_into_callers),
        CASE(otlp_is_folded_too),
        CASE(little_more_than_the_least_weight_moves),
        CASE(deep_stacks_lose_only_their_leaf_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
