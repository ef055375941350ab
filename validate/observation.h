/* What only a job can see, such as how two inputs relate. The job notes it, and a rule of
 * PL_STAGE_OBSERVED turns that into a finding, as input rules do with a reader's damage. */
#ifndef PL_VALIDATE_OBSERVATION_H
#define PL_VALIDATE_OBSERVATION_H

#include "model/document.h"

typedef enum pl_observation_kind {
    PL_SEEN_DROPPED_TYPE,
    PL_SEEN_ABSENT_TYPE,
    PL_SEEN_NO_TYPE_LEFT,
    PL_SEEN_DROPPED_LABEL,
    PL_SEEN_ABSENT_LABEL,
    PL_SEEN_SURVIVING_LABEL,

    /* Of a delta. Of those that stop it, an earlier one explains the later ones. */
    PL_SEEN_INCOMPATIBLE,
    PL_SEEN_SWAPPED,
    PL_SEEN_ALREADY_DELTA,
    PL_SEEN_UNKNOWN_KIND,
    PL_SEEN_RESET,
    PL_SEEN_OVERFLOW,
    PL_SEEN_RESET_TAKEN,
    PL_SEEN_VANISHED,
    PL_OBSERVATION_KIND_COUNT,
} pl_observation_kind;

/* How often one kind occurs, and its first occurrence. */
typedef struct pl_observation {
    uint64_t count;
    const pl_dataset *data; /* NULL if it has no place */
    pl_place place;
    const char *message; /* printable */
    const char *advice;  /* or NULL */
} pl_observation;

/* All zeros is empty. */
typedef struct pl_observations {
    pl_observation of[PL_OBSERVATION_KIND_COUNT];
} pl_observations;

/* Counts an occurrence. Returns the entry to describe if it is the first, and otherwise NULL. */
static inline pl_observation *pl_observe(pl_observations *all, pl_observation_kind kind)
{
    return all->of[kind].count++ == 0 ? &all->of[kind] : NULL;
}

#endif
