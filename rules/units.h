/* The units that profiles are measured in. */
#ifndef PL_RULES_UNITS_H
#define PL_RULES_UNITS_H

#include "base/base.h"

/* The usual spelling of a unit, such as "nanoseconds" for "ns"; NULL if it is not known. */
const char *pl_usual_unit(pl_str unit);

#endif
