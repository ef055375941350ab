/* Validations as SARIF 2.1.0, in pieces that can be written as they come:
 *
 *     start, results, PL_SARIF_AFTER_RESULTS, notifications, PL_SARIF_END
 *
 * Whoever joins them puts a comma between those of one list. */
#ifndef PL_REPORT_SARIF_H
#define PL_REPORT_SARIF_H

#include "report/result.h"

#define PL_SARIF_AFTER_RESULTS(is_successful)                    \
    "],\"invocations\":[{\"executionSuccessful\":" is_successful \
    ",\"toolExecutionNotifications\":[\n"
#define PL_SARIF_END "]}]}]}\n"

void pl_render_sarif_start(pl_buffer *out, pl_catalogue catalogue);

/* One result for each finding, and so perhaps nothing. */
void pl_render_sarif_results(pl_buffer *out, const pl_result *result, const char *input);

/* `input` is NULL where the run as a whole is meant. */
void pl_render_sarif_notification(pl_buffer *out, const char *input, const char *cause);

#endif
