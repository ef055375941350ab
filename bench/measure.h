/* What the benchmark programs share. */
#ifndef PL_BENCH_MEASURE_H
#define PL_BENCH_MEASURE_H

#include <stdbool.h>
#include <stddef.h>

enum {
    MOST_RUNS = 1000,
};

typedef struct contents {
    char *data; /* from malloc() */
    size_t size;
} contents;

_Noreturn void fail(const char *subject, const char *complaint);

static inline void require(bool condition, const char *subject, const char *complaint)
{
    if (!condition)
        fail(subject, complaint);
}

contents read_file(const char *path);

const char *base_name(const char *path);

/* The thread's CPU time. */
double seconds_now(void);

/* Sorts `values`. */
double median(double *values, size_t count);

#endif
