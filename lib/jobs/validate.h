#ifndef PL_LIB_JOBS_VALIDATE_H
#define PL_LIB_JOBS_VALIDATE_H

#include "lib/job.h"

/* Checks the record in hand, and enters its findings in job->of_input. Returns whether its tables
 * are still as they were read, which they are not once a root cause has been seen through. */
bool pl_validate_record(pl_job *job);

#endif
