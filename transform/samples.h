/* Samples, from one convention of values to another. Every total stays as it is. */
#ifndef PL_TRANSFORM_SAMPLES_H
#define PL_TRANSFORM_SAMPLES_H

#include "transform/copy.h"

/* Adds a sample for each of the columns' own, with one total for each column, no timestamps, and
 * those of `defaults` whose key it lacks. Returns false if a total does not fit. */
bool pl_write_totals(pl_copier *copier, const pl_value_column *columns, uint32_t count,
                     const pl_tags *defaults);

/* As that, for a target with timestamps and a value for each type. A series becomes a sample for
 * each observation. Columns of several profiles must have single values and no timestamps. */
pl_span pl_write_rows(pl_copier *copier, const pl_value_column *columns, uint32_t count);

/* Adds one column's samples to a target with PL_EVENT_VALUES. `twins`, unless empty, were written
 * for another column of the same profile, and lend their stacks, labels and links. */
pl_span pl_write_events(pl_copier *copier, pl_value_column column, pl_span twins);

#endif
