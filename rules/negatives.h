/* Negative values, and the twins that would cancel them. */
#ifndef PL_RULES_NEGATIVES_H
#define PL_RULES_NEGATIVES_H

#include "model/table.h"
#include "rules/value_kinds.h"

bool pl_has_negative_value(const pl_dataset *data);

/* All the samples without timestamps that have one stack and label set, where they have both signs
 * in some column. Their running sums fit 64 bits. */
typedef struct pl_twins {
    PL_VECTOR(uint32_t) samples; /* in order */
    int64_t *sums;               /* for each of a sample's values */
    /* Where each type is a profile, the equal samples at the same place in the scope's next one,
     * whatever their signs, in a ring. They are merged too, so that the profiles stay aligned. */
    struct pl_twins *sibling;
    bool is_merged; /* for the fix */
} pl_twins;

typedef struct pl_negatives {
    const pl_dataset *data;
    bool exist;
    pl_twins **twins; /* for each sample, or NULL; NULL itself if no sample has any */
} pl_negatives;

/* It costs one scan of the values where none is negative. */
pl_negatives pl_find_negatives(const pl_dataset *data, pl_arena *arena);

static inline pl_twins *pl_twins_of(const pl_negatives *negatives, uint32_t sample)
{
    return negatives->twins ? negatives->twins[sample] : NULL;
}

/* A value of a sample. */
typedef struct pl_negative {
    uint32_t row;  /* of PL_VALUES; PL_NO_ROW for none */
    uint32_t type; /* of PL_SAMPLE_TYPES */
} pl_negative;

/* A sample's first value of `kind` that is negative, and stays so when its twins are added. `types`
 * and `kinds` are its profile's. */
pl_negative pl_first_negative(const pl_negatives *negatives, uint32_t sample, pl_span types,
                              const pl_value_kind *kinds, pl_value_kind kind);

#endif
