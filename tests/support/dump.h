/* Dumps through the public API, and the checks that any dump must pass. */
#ifndef TESTS_SUPPORT_DUMP_H
#define TESTS_SUPPORT_DUMP_H

#include "support/run.h"

typedef struct dump {
    const char *text;
    size_t size;
    size_t largest_chunk;
    const proflint_report *report;
} dump;

/* Any view, which must be whole lines of printable text. `options` is as below. */
dump view_of(const char *view, proflint_options *options, bytes input);

/* The dump is printable, its offsets never fall within a record, and it has a mark for each finding
 * that validation gives. `options` may be NULL, and otherwise gets the dump as its view. */
dump dump_of(proflint_options *options, bytes input);

void expect_in(dump shown, const char *part);
size_t count_in(dump shown, const char *part);

/* The line of a field that holds `offset`: the last that starts at or before it. */
const char *line_at(dump shown, uint64_t offset);

#endif
