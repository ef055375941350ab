/* The signs that a process restarted between two snapshots. */
#ifndef PL_TRANSFORM_DELTA_RESET_H
#define PL_TRANSFORM_DELTA_RESET_H

#include "transform/delta/series.h"

/* For a series of AFTER whose partner has been subtracted. If it is the first to show that its
 * process restarted, this notes that, marks the process and returns true. */
bool pl_check_for_reset(pl_pairing *pairing, const pl_series *series);

#endif
