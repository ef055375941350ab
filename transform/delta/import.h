/* Copying samples that only BEFORE has into a dataset of AFTER, with what they need of BEFORE's
 * dictionary and that dataset lacks. */
#ifndef PL_TRANSFORM_DELTA_IMPORT_H
#define PL_TRANSFORM_DELTA_IMPORT_H

#include "transform/delta/identity.h"

/* All zeros, with the first three members, is ready. */
typedef struct pl_row_importer {
    pl_dataset *to;
    const pl_identified *own; /* the numbers of the rows that it had at first */
    pl_arena *arena;
    pl_map rows; /* by table and number */
} pl_row_importer;

/* Makes `row` of the samples a copy of `sample`, without its values and timestamps. Addresses move
 * to where AFTER has their binary. */
void pl_import_sample(pl_row_importer *importer, uint32_t row, const pl_identified *from,
                      uint32_t sample);

#endif
