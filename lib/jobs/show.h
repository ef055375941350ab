#ifndef PL_LIB_JOBS_SHOW_H
#define PL_LIB_JOBS_SHOW_H

#include "lib/job.h"

/* Validates the input, and writes the view that the options name. */
void pl_show(pl_job *job);

#endif
