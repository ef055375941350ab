#include "fuzz/checks/jobs.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    MOST_REPORTS = 64,
};

typedef struct report_pool {
    proflint_report *reports[MOST_REPORTS];
    size_t used;
} report_pool;

static report_pool fastest, portable;

proflint_options *options_for(const char *format)
{
    proflint_options *options = new_options();
    assert_int_equal(proflint_options_set_max_size(options, LARGEST_INPUT), PROFLINT_OK);
    if (format)
        assert_int_equal(proflint_options_set_input_format(options, format), PROFLINT_OK);
    return options;
}

void allow_loss(proflint_options *options)
{
    assert_int_equal(proflint_options_set_switch(options, PROFLINT_LOSSY, true), PROFLINT_OK);
    assert_int_equal(proflint_options_set_max_loss(options, 100), PROFLINT_OK);
}

static void give_back(void *pool)
{
    ((report_pool *)pool)->used--;
}

/* LeakSanitizer cannot follow a report's memory through the pages that it maps. */
static void free_reports(void)
{
    for (size_t i = 0; i < MOST_REPORTS; i++) {
        proflint_report_free(fastest.reports[i]);
        proflint_report_free(portable.reports[i]);
    }
}

/* A report chooses its code path when it is made. */
static proflint_report *take_report(report_pool *pool)
{
    assert_in_range(pool->used, 0, MOST_REPORTS - 1);
    proflint_report **report = &pool->reports[pool->used++];
    release_with_scope(pool, give_back);
    if (!*report) {
        if (report == fastest.reports)
            assert_int_equal(atexit(free_reports), 0);
        assert_int_equal(setenv("PROFLINT_PORTABLE", pool == &portable ? "1" : "0", 1), 0);
        *report = proflint_report_new();
        assert_int_equal(unsetenv("PROFLINT_PORTABLE"), 0);
        assert_non_null(*report);
    }
    return *report;
}

proflint_report *warm_report(void)
{
    return take_report(&fastest);
}

static proflint_report *run_in(proflint_report *report, job_function *job,
                               const proflint_options *options, bytes input)
{
    assert_int_equal(job(report, options, exact_copy(input).data, input.size), PROFLINT_OK);
    return report;
}

proflint_report *run_job(job_function *job, const proflint_options *options, bytes input)
{
    return run_in(warm_report(), job, options, input);
}

void expect_same_report(const proflint_report *a, const proflint_report *b, const char *who)
{
    const char *first = rendered(a, PROFLINT_STYLE_JSON);
    const char *second = rendered(b, PROFLINT_STYLE_JSON);
    EXPECT(strcmp(first, second) == 0, "%s give different reports:\n%s%s", who, first, second);
}

proflint_report *run_on_both_paths(job_function *job, const proflint_options *options, bytes input)
{
    proflint_report *report = run_job(job, options, input);
    const proflint_report *twin = run_in(take_report(&portable), job, options, input);
    expect_same_report(report, twin, "the code paths");
    EXPECT(same_bytes(output_of(report), output_of(twin)), "the code paths give different outputs");
    return report;
}

static ptrdiff_t trickle(void *context, void *buffer, size_t size)
{
    bytes *rest = context;
    size_t taken = 1 + rest->size % 61;
    taken = taken < size ? taken : size;
    taken = taken < rest->size ? taken : rest->size;
    if (taken > 0) {
        memcpy(buffer, rest->data, taken);
        *rest = slice(*rest, taken, rest->size);
    }
    return (ptrdiff_t)taken;
}

/* The copy lets AddressSanitizer see the bytes. */
static bool look_at(void *context, const char *name, const void *data, size_t size)
{
    (void)context;
    (void)name;
    exact_copy((bytes){data, size});
    return true;
}

proflint_report *run_streamed(proflint_job job, const proflint_options *options, bytes input)
{
    proflint_report *report = warm_report();
    assert_int_equal(proflint_run_stream(report, options, job, trickle, look_at, &input, 0),
                     PROFLINT_OK);
    return report;
}

bool has_format(const proflint_report *report, const char *format)
{
    return strcmp(proflint_report_format(report), format) == 0;
}

bool is_json(bytes input)
{
    size_t at = 0;
    while (at < input.size && isspace(input.data[at]))
        at++;
    return at < input.size && input.data[at] == '{';
}
