/* Validations as JUnit XML. Each input is a suite of one test, because a suite states its counts
 * before its tests, and so a larger one could not be written as it comes. */
#ifndef PL_REPORT_JUNIT_H
#define PL_REPORT_JUNIT_H

#include "report/result.h"

#define PL_JUNIT_START \
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"proflint\">\n"
#define PL_JUNIT_END "</testsuites>\n"

void pl_render_junit_suite(pl_buffer *out, const pl_result *result, const char *input);

#endif
