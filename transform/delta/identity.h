/* Numbers the rows of any datasets of one dialect, so that those which mean the same have one
 * number, whatever their ids, their order, and where their binaries were loaded. */
#ifndef PL_TRANSFORM_DELTA_IDENTITY_H
#define PL_TRANSFORM_DELTA_IDENTITY_H

#include "base/buffer.h"
#include "base/numbering.h"
#include "model/table.h"

/* All zeros, with an arena, is ready. */
typedef struct pl_identities {
    pl_arena *arena;
    pl_numbering of[PL_TABLE_COUNT];
    PL_VECTOR(uint32_t) first_contexts; /* by a stack's number */
    pl_buffer key;
    pl_buffer value;
} pl_identities;

/* A dataset, and for its samples and dictionary tables each row's number. A row 0 has 0. */
typedef struct pl_identified {
    const pl_dataset *data;
    const uint32_t *numbers[PL_TABLE_COUNT];
} pl_identified;

/* The dataset's strings and frames must stay as they are while more are numbered. */
pl_identified pl_identify(pl_identities *identities, const pl_dataset *data);

/* The number of a set of pairs, which need not be from an identified dataset. */
uint32_t pl_identify_pairs(pl_identities *identities, const pl_dataset *data, pl_span pairs);

/* The same for a profile's own attributes. */
uint32_t pl_identify_header(pl_identities *identities, const pl_identified *rows, uint32_t profile);

/* More than any sample's number. */
static inline size_t pl_sample_number_limit(const pl_identities *identities)
{
    return 2 * PL_MAX(identities->of[PL_STACKS].keys.count, identities->of[PL_SAMPLES].keys.count) +
           1;
}

#endif
