/* The public API, with results that belong to the scope and the checks that any run must pass. */
#ifndef TESTS_SUPPORT_RUN_H
#define TESTS_SUPPORT_RUN_H

#include "proflint.h"
#include "support/pprof_oracle.h"

proflint_options *new_options(void);
proflint_options *options_with(proflint_switch which);
proflint_report *new_report(void);

/* The library gets an exact copy of the input. `options` may be NULL. */
proflint_report *validate(const proflint_options *options, bytes input);
proflint_report *repair(const proflint_options *options, bytes input);

bytes output_of(const proflint_report *report);
const char *rendered(const proflint_report *report, proflint_style style);

/* The first finding, or fix, of a rule; NULL if there is none. */
const proflint_finding *find_finding(const proflint_report *report, const char *rule);
const proflint_finding *find_fix(const proflint_report *report, const char *rule);

/* As find_finding(), but there must be one. */
const proflint_finding *expect_finding(const proflint_report *report, const char *rule);

/* There must be no other finding either. */
const proflint_finding *expect_only(const proflint_report *report, const char *rule);
void expect_no_findings(const proflint_report *report);

/* A repair gave no output, and says why. */
void expect_refused(const proflint_report *report);

/* A repair gave an output that conforms, has no error, has the totals that the ledger gives, and is
 * left alone by a second repair. Returns the output. */
Profile *expect_repaired(const proflint_report *report, const proflint_options *options);

#endif
