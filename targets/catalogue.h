/* All consumers. */
#ifndef PL_TARGETS_CATALOGUE_H
#define PL_TARGETS_CATALOGUE_H

#include "validate/target.h"

/* By id. */
extern const pl_target *const pl_all_targets[PL_TARGET_END];

/* PL_NO_TARGET if there is none. */
pl_target_id pl_target_named(pl_str name);

#endif
