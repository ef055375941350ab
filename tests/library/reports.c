/* The life of a report: bad arguments, reuse, and many at once. */
#include <pthread.h>
#include <stdlib.h>

#include "support/faults.h"
#include "support/generate.h"
#include "support/run.h"

static void expect_empty(const proflint_report *report)
{
    assert_false(proflint_report_ok(report));
    assert_string_equal(proflint_report_format(report), "unknown");
    assert_null(proflint_report_wrapping(report, 0));
    assert_null(proflint_report_finding(report, 0));
    assert_null(proflint_report_fix(report, 0));
    assert_null(proflint_report_total(report, 0));
    assert_null(output_of(report).data);
}

TEST(null_arguments_are_refused_or_ignored)
{
    proflint_report_free(NULL);
    proflint_options_free(NULL);
    assert_int_equal(proflint_validate(NULL, NULL, "x", 1), PROFLINT_BAD_ARGUMENT);
    assert_int_equal(proflint_repair(NULL, NULL, "x", 1), PROFLINT_BAD_ARGUMENT);
    expect_empty(new_report());
    expect_only(validate(NULL, (bytes){0}), "input/empty");
    expect_refused(repair(NULL, (bytes){0}));

    proflint_report *report = repair(NULL, gzip(serialize(small_profile())));
    assert_null(proflint_render_report(NULL, PROFLINT_STYLE_TEXT, "in", NULL));
    assert_null(proflint_render_report(report, PROFLINT_STYLE_TEXT, NULL, NULL));
    assert_null(proflint_render_report(report, PROFLINT_STYLE_MARKDOWN, "in", NULL));
    assert_null(proflint_render_rule(NULL, PROFLINT_STYLE_TEXT));
    assert_null(proflint_render_text(NULL));

    assert_true(proflint_report_ok(report));
    assert_int_equal(proflint_repair(report, NULL, NULL, 1), PROFLINT_BAD_ARGUMENT);
    expect_empty(report);
}

TEST(an_unchanged_output_is_the_input_itself)
{
    bytes input = gzip(serialize(small_profile()));
    proflint_report *report = new_report();
    assert_int_equal(proflint_repair(report, NULL, input.data, input.size), PROFLINT_OK);
    assert_ptr_equal(output_of(report).data, input.data);
}

TEST(a_result_outlives_its_input)
{
    Profile *profile = small_profile();
    PB(Sample_add_location_id)(add_sample(profile, 77, 5), 1, scope_arena());
    bytes input = serialize(profile);
    const proflint_report *expected = repair(NULL, input);

    proflint_report *report = new_report();
    builder copy = {0};
    put(&copy, input);
    assert_int_equal(proflint_repair(report, NULL, copy.data, copy.size), PROFLINT_OK);
    memset(copy.data, 'x', copy.size);
    assert_string_equal(rendered(report, PROFLINT_STYLE_TEXT),
                        rendered(expected, PROFLINT_STYLE_TEXT));
    assert_true(same_bytes(output_of(report), output_of(expected)));
}

enum {
    JOBS = 24,
    THREADS = 8,
};

/* An input, and what a report of its own made of it. */
typedef struct job {
    bytes input;
    bool is_repair;
    const char *json;
    bytes output;
} job;

typedef struct worker {
    pthread_t thread;
    const proflint_options *options;
    const job *jobs;
    const size_t *order;
    size_t agreements;
} worker;

static const job *roll_jobs(dice *d, const proflint_options *options)
{
    job *jobs = NEW(job, JOBS);
    for (job *j = jobs; j < jobs + JOBS; j++) {
        bytes payload =
            one_in(d, 3) ? generate_payload(d) : generate_faulty_profile(d, one_in(d, 4)).input;
        bytes forms[] = {payload, gzip(payload), zstd(payload, one_in(d, 2))};
        j->input = PICK(d, forms);
        if (one_in(d, 5))
            j->input.size = roll_below(d, j->input.size);
        j->is_repair = !one_in(d, 3);
        const proflint_report *report = (j->is_repair ? repair : validate)(options, j->input);
        j->json = rendered(report, PROFLINT_STYLE_JSON);
        j->output = output_of(report);
    }
    return jobs;
}

/* It uses one report for all jobs. It may run in any thread, so it counts and does not assert. */
static void *work(void *argument)
{
    worker *w = argument;
    proflint_report *report = proflint_report_new();
    for (size_t i = 0; report && i < JOBS; i++) {
        const job *j = &w->jobs[w->order[i]];
        proflint_status status = (j->is_repair ? proflint_repair : proflint_validate)(
            report, w->options, j->input.data, j->input.size);
        char *json = proflint_render_report(report, PROFLINT_STYLE_JSON, "input", NULL);
        w->agreements += status == PROFLINT_OK && json && strcmp(json, j->json) == 0 &&
                         same_bytes(output_of(report), j->output);
        free(json);
    }
    proflint_report_free(report);
    return NULL;
}

static void check_reuse(dice *d)
{
    worker w = {.jobs = roll_jobs(d, NULL), .order = roll_order(d, JOBS)};
    work(&w);
    assert_int_equal(w.agreements, JOBS);
}

TEST(a_reused_report_gives_what_a_new_one_does)
{
    for_each_seed(3, check_reuse);
}

static void check_threads(dice *d)
{
    proflint_options *options = options_with(PROFLINT_COMPACT);
    bytes reference = generate_payload(d);
    assert_int_equal(proflint_options_set_reference(options, reference.data, reference.size),
                     PROFLINT_OK);
    assert_int_equal(proflint_options_select(options, "label,time"), PROFLINT_OK);
    const job *jobs = roll_jobs(d, options);

    worker workers[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        workers[i] = (worker){.options = options, .jobs = jobs, .order = roll_order(d, JOBS)};
    size_t started = 0;
    while (started < THREADS &&
           pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        started++;
    for (size_t i = 0; i < started; i++)
        pthread_join(workers[i].thread, NULL);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(workers[i].agreements, JOBS);
}

TEST(threads_share_options)
{
    for_each_seed(2, check_threads);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(null_arguments_are_refused_or_ignored),
        CASE(an_unchanged_output_is_the_input_itself),
        CASE(a_result_outlives_its_input),
        CASE(a_reused_report_gives_what_a_new_one_does),
        CASE(threads_share_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
