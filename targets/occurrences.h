/* Tests of an occurrence by which several consumers narrow a reaction. */
#ifndef PL_TARGETS_OCCURRENCES_H
#define PL_TARGETS_OCCURRENCES_H

#include "validate/target.h"

static inline bool pl_is_an_error(const pl_occurrence *occurrence)
{
    return occurrence->kind->severity == PROFLINT_ERROR;
}

static inline bool pl_is_at_a_frame(const pl_occurrence *occurrence)
{
    return occurrence->place.table == PL_FRAMES;
}

static inline bool pl_dataset_has_samples(const pl_occurrence *occurrence)
{
    return occurrence->data->samples.count > 0;
}

#endif
