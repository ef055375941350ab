/* The units that profiles are measured in. */
#ifndef PL_RULES_UNITS_H
#define PL_RULES_UNITS_H

#include "model/dataset.h"

/* The usual spelling of a unit, such as "nanoseconds" for "ns"; NULL if it is not known. */
const char *pl_usual_unit(pl_str unit);

/* How many sample types have a known unit, if string indices are `excess` too high. */
uint32_t pl_count_known_units(const pl_dataset *data, uint64_t excess);

#endif
