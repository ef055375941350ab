/* Conversions through the public API, and the checks that any run on OTLP must pass. */
#ifndef TESTS_SUPPORT_OTLP_RUN_H
#define TESTS_SUPPORT_OTLP_RUN_H

#include "support/otlp_oracle.h"
#include "support/run.h"

/* `layout` is 0 for the default. */
proflint_options *converting_to(const char *format, int layout);

proflint_report *convert(const proflint_options *options, bytes input);

/* The output of a conversion that must succeed. */
bytes converted(const proflint_options *options, bytes input);

void expect_ok(const proflint_report *report);

/* The report names the payload's layout, or one in which its bytes say the very same. */
void expect_layout(const proflint_report *report, int layout, bytes payload);

/* Plain binary that the library wrote: it conforms, has no unknown field, and validates. */
otlp expect_written(int layout, bytes output);

/* A repair gave an output with the input's totals and no error, which a second repair leaves
 * alone. Returns the output. */
bytes expect_mended(const proflint_report *report, const proflint_options *options);

/* The ledger has a line for each type of `m`, whose level is below EVERYTHING, with its total. */
void expect_totals(const proflint_report *report, const meaning *m);

#endif
