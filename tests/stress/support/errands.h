/* Errands: uses of the library from start to end, each summed up in a digest of all it was told.
 *
 * An errand repeats a call that ran out of memory, on the same objects, so its digest must be that
 * of an undisturbed run. It touches no scope, so any thread may run one. */
#ifndef TESTS_STRESS_SUPPORT_ERRANDS_H
#define TESTS_STRESS_SUPPORT_ERRANDS_H

#include "support/uploads.h"

typedef struct errand errand;

typedef struct account {
    void (*relieve)(void); /* called before a call is repeated; may be NULL */
    uint64_t digest;
    size_t refusals;     /* calls that ran out of memory */
    const char *offence; /* a broken promise, or NULL */
} account;

struct errand {
    void (*run)(const errand *task, account *told);
    const proflint_options *options;
    proflint_job job;
    bytes input;
    bytes other;
    request head; /* of an upload; without a target it is a record */
};

/* The job on buffers, `other` being the first of two inputs, and its report in each style. */
void run_on_buffers(const errand *task, account *told);

void run_on_stream(const errand *task, account *told);

/* Opens, divides, validates, repairs and rebuilds. */
void run_upload(const errand *task, account *told);

/* Calls each setter that allocates, `other` being an ELF file or nothing, and then does the job. */
void run_with_own_options(const errand *task, account *told);

/* Records the findings, saves and loads them, and validates against them. */
void run_baseline(const errand *task, account *told);

/* Joins a report and a failure in a log of each style. */
void run_logs(const errand *task, account *told);

/* Renders what needs no report. */
void run_catalogue(const errand *task, account *told);

/* A stream over bytes. Its calls of both kinds are numbered from 1. */
typedef struct conduit {
    bytes rest;
    size_t failing_call; /* 0 for none */
    size_t calls;
    proflint_status failure; /* what the failed call should come to */
    account written;
} conduit;

proflint_write_function write_to_conduit;
proflint_status run_through(conduit *stream, const errand *task, proflint_report *report);

/* As a report must be after a failure. */
bool is_empty_report(const proflint_report *report);

#endif
