/* --annotate. Fixes are remembered until an output is ready, and then go into its comments. */
#ifndef PL_LIB_ANNOTATION_H
#define PL_LIB_ANNOTATION_H

#include "lib/job.h"

/* Call it before each document is mended. A record's fixes go into all that is made from it. */
void pl_start_annotation(pl_job *job, bool is_input);

void pl_remember_fix(pl_job *job, const pl_finding *fix);

/* Gives the document a line for each fix that it does not have yet. Returns whether it changed. */
bool pl_annotate(pl_job *job, pl_document *document);

/* Reports the fixes that no output could record. */
void pl_conclude_annotation(pl_job *job);

#endif
