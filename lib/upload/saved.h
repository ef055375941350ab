#ifndef PL_LIB_UPLOAD_SAVED_H
#define PL_LIB_UPLOAD_SAVED_H

#include "lib/job.h"

/* If the input that a validation or dump has opened is saved requests, enters the findings of their
 * envelopes in the job, and opens it again: their profiles are read as in any other wrapping. */
void pl_check_saved_requests(pl_job *job, pl_source *source);

#endif
