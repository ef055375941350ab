/* What the reader of a view is told of the mending behind it. */
#ifndef PL_REPORT_NOTICES_H
#define PL_REPORT_NOTICES_H

#include "report/result.h"

bool pl_has_lossy_fix(const pl_result *result);

/* A line for each fix, finding and remark, starting with `prefix`. */
void pl_append_notices(pl_buffer *out, const pl_result *result, const char *prefix);

#endif
