/* What the tests of the target pyroscope share. */
#ifndef TESTS_SUPPORT_PYROSCOPE_H
#define TESTS_SUPPORT_PYROSCOPE_H

#include "support/run.h"

enum {
    SERIES_LABEL_BYTES = 47, /* that count against the burst beside the profile */
};

/* With `targets`, --lossy and this --max-loss. */
proflint_options *lossy_for(const char *targets, double max_loss);

void set_pyroscope_limit(proflint_options *options, const char *name, uint64_t value);

/* The report has verdicts, and they are all this one. */
void expect_all_verdicts(const proflint_report *report, proflint_verdict verdict);

#endif
