/* The views that are drawn from a call tree. */
#ifndef PL_LIB_JOBS_PORTRAIT_H
#define PL_LIB_JOBS_PORTRAIT_H

#include "lib/job.h"
#include "report/view/page.h"

/* Mends each record and adds it to the tree. Only then does it write, so a job that is refused
 * writes nothing, unless its view takes faults. */
void pl_draw_portrait(pl_job *job, pl_page *page);

#endif
