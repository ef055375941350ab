/* --drop-label, over all the records of an input. */
#ifndef PL_LIB_LABELS_H
#define PL_LIB_LABELS_H

#include "lib/job.h"

/* Takes note of who has the keys in a document, and returns whether anything is to go. */
bool pl_has_unwanted_labels(pl_job *job, const pl_document *document);

/* Removes it. The document must then be written anew. */
void pl_remove_unwanted_labels(pl_job *job, pl_document *document);

/* Once the input is read: enters the fix, and reports keys that no sample had or that remain. */
void pl_conclude_labels(pl_job *job);

#endif
