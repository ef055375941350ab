/* What a reference leads to, in a few words. Their length has a bound, since any number of rows
 * may lead to one long string. */
#ifndef PL_REPORT_VIEW_DUMP_REFERENT_H
#define PL_REPORT_VIEW_DUMP_REFERENT_H

#include "base/map.h"
#include "model/table.h"
#include "report/view/page.h"

/* All zeros, with a page, a dataset and an arena, is ready. */
typedef struct pl_resolver {
    pl_page *page;
    const pl_dataset *data;
    pl_arena *arena;
    pl_map rows_by_id[PL_TABLE_COUNT];
} pl_resolver;

/* Appends what `number`, as the file has it, means in `table`. */
void pl_put_referent(pl_resolver *resolver, pl_table table, uint64_t number);

/* Appends the innermost frames of a sample whose stack is a slice. */
void pl_put_sample_stack(const pl_resolver *resolver, uint32_t sample);

/* Appends the sample type of a profile's value at `position`, if it has one. */
void pl_put_value_type(const pl_resolver *resolver, uint32_t profile, size_t position);

#endif
