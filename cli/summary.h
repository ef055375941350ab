/* Counting a run's files and findings, and the summary that closes it. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "cli/arguments.h"

/* The findings of one rule at one severity. */
typedef struct rule_count {
    char *rule;
    proflint_severity severity;
    size_t files;
    size_t findings;
    size_t fixes; /* of those: what repair has a fix for, or has fixed */
} rule_count;

/* The findings whose fix waits for one option. */
typedef struct waiting_count {
    char *option;
    size_t findings;
} waiting_count;

/* How many inputs met with each verdict of one target. */
typedef struct verdict_count {
    char *target;
    size_t files[PROFLINT_VERDICT_REJECTED + 1];
} verdict_count;

/* Of one input or of many. Its size depends only on the catalogue. All zeros is empty. */
typedef struct summary {
    size_t profiles;
    size_t failed;
    size_t changed;
    size_t skipped;
    size_t repeated;
    size_t troubled;
    bool fails_unapplied; /* an expectation was for no input, and that fails the run */

    size_t known;     /* findings that the baseline kept quiet */
    size_t held_back; /* fixes in files that also have an error without one */
    rule_count *rules;
    size_t rule_count;
    waiting_count *waiting;
    size_t waiting_count;
    verdict_count *targets;
    size_t target_count;
} summary;

/* Of one input. */
summary summarise(const proflint_report *report, bool is_validation);

/* Adds the report of proflint_validate_applied(), which is of no input, and what it exits with. */
void add_unapplied(summary *total, const proflint_report *report, exit_code code);

void add_summary(summary *total, const summary *more);
void print_summary(FILE *stream, summary *total, const arguments *parsed);
void free_summary(summary *counts);

#endif
