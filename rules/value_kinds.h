/* Which sample types are counters, and which are gauges. */
#ifndef PL_RULES_VALUE_KINDS_H
#define PL_RULES_VALUE_KINDS_H

#include "model/dataset.h"
#include "model/value_kind.h"

/* By the names that Go's runtime uses, and others have taken over. */
pl_value_kind pl_kind_of_values(pl_str type_name);

/* The same for each of a profile's sample types. */
const pl_value_kind *pl_kinds_of_profile(const pl_dataset *data, uint32_t profile, pl_arena *arena);

#endif
