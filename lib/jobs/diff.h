/* Comparing two inputs. */
#ifndef PL_LIB_JOBS_DIFF_H
#define PL_LIB_JOBS_DIFF_H

#include "lib/job.h"

/* A job with a stand-in is refused, as one that has passed the limits. */
void pl_compare_inputs(pl_job *job, pl_str a, pl_str b);

#endif
