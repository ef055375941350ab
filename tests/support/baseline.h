/* Baselines that belong to the scope. */
#ifndef TESTS_SUPPORT_BASELINE_H
#define TESTS_SUPPORT_BASELINE_H

#include "support/run.h"

proflint_baseline *new_baseline(void);
const char *saved(const proflint_baseline *baseline);

/* Of a file that must be sound. */
proflint_baseline *loaded(const char *file);

/* The file that validating `input` gives. */
const char *baseline_of(bytes input);

/* Options with the baseline of that file. */
proflint_options *knowing(const char *file);

#endif
