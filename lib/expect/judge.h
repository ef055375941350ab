/* Holds an input, or a whole run, to the expectations. */
#ifndef PL_LIB_EXPECT_JUDGE_H
#define PL_LIB_EXPECT_JUDGE_H

#include "lib/expect/evidence.h"
#include "lib/job.h"

/* Enters a finding for each miss, and tells the result which sections applied. */
void pl_judge_evidence(pl_job *job, const pl_evidence *evidence);

/* Enters a finding for each section whose bit is not in `applied`. */
void pl_judge_applied(pl_job *job, uint64_t applied);

#endif
