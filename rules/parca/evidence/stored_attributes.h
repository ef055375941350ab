/* Which entries of an OTLP attribute table a backend would make labels of. */
#ifndef PL_RULES_PARCA_EVIDENCE_STORED_ATTRIBUTES_H
#define PL_RULES_PARCA_EVIDENCE_STORED_ATTRIBUTES_H

#include "model/reach.h"

/* For each attribute, whether a sample or a profile has it. */
bool *pl_mark_stored_attributes(const pl_dataset *data, pl_arena *arena);

#endif
