/* Errands on the examples of the corpus. They live in the current scope. */
#ifndef TESTS_STRESS_SUPPORT_EXAMPLES_H
#define TESTS_STRESS_SUPPORT_EXAMPLES_H

#include "stress/support/errands.h"

enum {
    MOST_ERRANDS = 16384,
};

typedef struct errand_list {
    size_t count;
    errand items[MOST_ERRANDS];
    const char *names[MOST_ERRANDS];
} errand_list;

/* `path` is within the compiled corpus. There are no bytes for what was not built. */
bytes read_example(const char *path);

/* Validate, repair, convert and delta on pprof, OTLP and JSON; each other format and wrapping; and
 * the options, uploads and baselines. */
errand_list *basic_errands(void);

/* Every job, output format and view, on a profile of each format; logs and the catalogue. */
errand_list *varied_errands(void);

/* Validation, repair and one of the other jobs, on one example in every `stride`. */
errand_list *corpus_errands(size_t stride);

#endif
