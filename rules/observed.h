/* The check of a rule whose fault the job has noted. */
#ifndef PL_RULES_OBSERVED_H
#define PL_RULES_OBSERVED_H

#include "validate/check.h"

/* Reports what was noted in the dataset in hand or, in a check of the document, in none. */
void pl_flag_observed(pl_check *check, unsigned case_index, pl_observation_kind kind);

#define PL_NO_DELTA "there is no delta to be had, so nothing is written"

#endif
