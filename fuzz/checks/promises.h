/* What the README promises of any input. */
#ifndef FUZZ_CHECKS_PROMISES_H
#define FUZZ_CHECKS_PROMISES_H

#include "fuzz/checks/jobs.h"

/* An input, with its validation. */
typedef struct subject {
    bytes input;
    const proflint_report *validation;
} subject;

subject examine(const proflint_options *options, bytes input);

/* What a job is given, and what its output is read with. */
typedef struct terms {
    const proflint_options *options;
    const proflint_options *for_output;
    bool may_lose;
} terms;

/* A repair is refused for a reason, or else its output validates, has the totals of the ledger and
 * is left alone by a second repair. Returns whether there is an output. */
bool check_repair(subject given, terms agreed);

/* The same for a conversion, but for the second repair, since it mends only errors. */
bool check_conversion(subject given, terms agreed);

/* Validates, and repairs with --lossy if it must. Bytes that are not recognised as `format` are
 * read as that all the same. `format` may be NULL. Returns the validation. */
const proflint_report *check_file(const char *format, bytes input);

#endif
