/* Deltas through the public API. */
#ifndef TESTS_SUPPORT_DELTA_H
#define TESTS_SUPPORT_DELTA_H

#include "support/run.h"

/* The library gets exact copies of the inputs. `options` may be NULL. */
proflint_report *delta(const proflint_options *options, bytes before, bytes after);

/* The output of a delta that must succeed, and that validates. */
bytes subtracted(const proflint_options *options, bytes before, bytes after);

/* There is no output, and `rule` is the one error. */
void expect_no_delta(const proflint_report *report, const char *rule);

#endif
