/* Stacks that the file writes as slices of one list of frames for each profile. */
#ifndef PL_MODEL_SLICES_H
#define PL_MODEL_SLICES_H

#include "model/table.h"

/* Gives each stack of a freshly read dataset the frames that its slice names; call it before
 * linking. A sample whose slice runs past the list gets a broken stack. Returns the number of
 * frames in all stacks, which slices that overlap make greater than the list. */
uint64_t pl_resolve_slices(pl_dataset *data);

/* The reverse, for writing: builds each profile's list and slices from the stacks that its samples
 * have now. Lists that still serve are kept; otherwise stacks with the very same frames share a
 * slice. It does nothing in other dialects. */
void pl_gather_frames(pl_dataset *data, pl_arena *scratch);

#endif
