/* Inputs that are several profiles, and outputs that are. */
#ifndef PL_LIB_PARTS_H
#define PL_LIB_PARTS_H

#include "lib/mend.h"

/* Mends the parts of an input, which are alike, and makes one document of them. It adds to the
 * job's totals as pl_add_totals() does with `only`. NULL if the job is refused. */
pl_document *pl_merge_parts(pl_job *job, const char *only);

/* What to call an output, after its first sample type: "3-cpu". */
const char *pl_name_part(uint64_t number, const pl_dataset *data, pl_arena *arena);

#endif
