/* The library's jobs, run on exact copies and in reports that are kept warm, as a server's are. */
#ifndef FUZZ_CHECKS_JOBS_H
#define FUZZ_CHECKS_JOBS_H

#include "support/run.h"

#define TOLD(report) rendered(report, PROFLINT_STYLE_TEXT)

enum {
    LARGEST_INPUT = 256 << 10, /* after unpacking, so that a small input cannot take long */
};

typedef proflint_status job_function(proflint_report *report, const proflint_options *options,
                                     const void *data, size_t size);

/* `format` may be NULL, to recognise it. */
proflint_options *options_for(const char *format);

/* Lets lossy fixes take all. */
void allow_loss(proflint_options *options);

/* The caller's until the scope ends. */
proflint_report *warm_report(void);

/* The status must be PROFLINT_OK. */
proflint_report *run_job(job_function *job, const proflint_options *options, bytes input);

/* The same, and the portable code must give the same report and output. */
proflint_report *run_on_both_paths(job_function *job, const proflint_options *options, bytes input);

/* From a stream that gives a few bytes at a time. The output is thrown away. */
proflint_report *run_streamed(proflint_job job, const proflint_options *options, bytes input);

void expect_same_report(const proflint_report *a, const proflint_report *b, const char *who);

bool has_format(const proflint_report *report, const char *format);
bool is_json(bytes input);

#endif
