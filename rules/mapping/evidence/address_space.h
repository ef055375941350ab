/* Which mapping holds an address. */
#ifndef PL_RULES_MAPPING_EVIDENCE_ADDRESS_SPACE_H
#define PL_RULES_MAPPING_EVIDENCE_ADDRESS_SPACE_H

#include "model/dataset.h"

/* A mapping with a real range, and what is known of all those that start no later. */
typedef struct pl_range {
    uint64_t start;
    uint32_t mapping;
    uint32_t farthest;     /* the one that ends last */
    uint64_t second_limit; /* the last end among the others */
} pl_range;

/* All zeros, with `data` and `arena`, is ready for use. It is built on first use, since a healthy
 * profile never asks. */
typedef struct pl_address_space {
    const pl_dataset *data;
    pl_arena *arena;
    pl_range *ranges; /* by start, then row */
    uint32_t count;
} pl_address_space;

void pl_sort_ranges(pl_address_space *space);

/* The mapping that holds `address`, or PL_UNSET if none or several do. */
pl_ref pl_sole_holder(pl_address_space *space, uint64_t address);

#endif
