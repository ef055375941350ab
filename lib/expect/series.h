/* The labels that a profile has from the request that it came in. */
#ifndef PL_LIB_EXPECT_SERIES_H
#define PL_LIB_EXPECT_SERIES_H

#include "lib/expect/expectations.h"
#include "model/upload.h"

typedef PL_VECTOR(pl_wanted_label) pl_wanted_series;

/* A copy that lasts. `upload` may be NULL. */
pl_wanted_series pl_series_of(const pl_upload *upload, pl_arena *arena);

/* Leaves in `series` the labels that `upload` has too. */
void pl_keep_common_labels(pl_wanted_series *series, const pl_upload *upload, pl_arena *scratch);

#endif
