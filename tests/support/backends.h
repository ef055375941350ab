/* Runs for the three readers of OTLP that ask more than the specification does. */
#ifndef TESTS_SUPPORT_BACKENDS_H
#define TESTS_SUPPORT_BACKENDS_H

#include "support/otlp_run.h"

#define BACKENDS "parca,otel,profcheck"

/* Adds targets to the options, and returns those. */
proflint_options *sent_to(proflint_options *options, const char *targets);

/* The target must have been judged. */
const proflint_judgement *judgement_of(const proflint_report *report, const char *target);

/* There are verdicts, and each is `accepted`. */
void expect_all_accept(const proflint_report *report);

/* Why Parca or profcheck would refuse a payload that conforms to layout 1.10, judged through upb
 * alone; NULL if neither would. */
const char *why_backends_refuse(otlp payload);

#endif
