/* From what a job has noted to findings. */
#ifndef PL_LIB_OBSERVE_H
#define PL_LIB_OBSERVE_H

#include "lib/job.h"

/* The findings, with the severities that the user has chosen. Places are in `document`. */
pl_findings pl_judge_observations(pl_job *job, pl_document *document, const pl_observations *seen);

/* Enters them among what remains, and refuses the job if one is an error. Their places are given
 * only if `is_as_read`. */
void pl_enter_observations(pl_job *job, pl_document *document, bool is_as_read,
                           const pl_observations *seen);

#endif
