/* Paths and offsets for findings. */
#ifndef PL_REPORT_PLACE_H
#define PL_REPORT_PLACE_H

#include "validate/finding.h"

/* Works out the paths and offsets of all the finding's sites, in one walk of the document that it
 * was found in. They count from the start of that document. */
void pl_place_finding(pl_finding *finding, const pl_document *document, pl_arena *arena,
                      pl_arena *scratch);

#endif
