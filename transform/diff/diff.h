/* Compares two inputs by meaning. A document may have any fault, and may go once it is added. */
#ifndef PL_TRANSFORM_DIFF_DIFF_H
#define PL_TRANSFORM_DIFF_DIFF_H

#include "base/sum.h"
#include "transform/convert.h"

typedef enum pl_diff_side {
    PL_DIFF_A,
    PL_DIFF_B,
    PL_DIFF_SIDES,
} pl_diff_side;

typedef enum pl_diff_kind {
    PL_DIFF_MAPPING,
    PL_DIFF_FRAME,
    PL_DIFF_LABEL,
    PL_DIFF_VALUE,
    PL_DIFF_LOST,
    PL_DIFF_ADDED,
    PL_DIFF_HEADER, /* which has no say in the verdict */
    PL_DIFF_KINDS,
} pl_diff_kind;

/* All texts below are printable. */

typedef struct pl_diff_total {
    /* NULL on a side that lacks the type. The two differ if it was renamed. */
    const char *name[PL_DIFF_SIDES];
    const char *unit[PL_DIFF_SIDES];
    pl_sum sum[PL_DIFF_SIDES];
    bool is_renamed;
    bool differs; /* in name, or by more than the tolerance */
} pl_diff_total;

typedef struct pl_diff_field {
    const char *name;
    const char *text[PL_DIFF_SIDES]; /* NULL on a side that lacks it */
} pl_diff_field;

typedef struct pl_diff_value {
    size_t total; /* a position among the totals */
    pl_sum sum[PL_DIFF_SIDES];
} pl_diff_value;

/* One difference. A stack has `frames` and `labels`; anything else has `fields`. */
typedef struct pl_diff_item {
    const char *subject; /* a frame or a binary; or NULL */
    PL_VECTOR(pl_diff_field) fields;
    uint64_t stack_count; /* that the change accounts for */
    uint32_t depth;
    PL_VECTOR(const char *) frames; /* the first of them, from the leaf */
    PL_VECTOR(const char *) labels;
    PL_VECTOR(pl_diff_value) values; /* the heaviest first; of a change, what it moved */
} pl_diff_item;

typedef struct pl_diff_list {
    uint64_t count;
    PL_VECTOR(pl_diff_item) heaviest;
} pl_diff_list;

typedef struct pl_diff_outcome {
    bool differs;
    uint64_t stack_count[PL_DIFF_SIDES]; /* distinct in frames or labels, and not all 0 */
    uint64_t tolerated;                  /* stacks that differ, but within the tolerance */
    PL_VECTOR(pl_diff_total) totals;
    pl_diff_list lists[PL_DIFF_KINDS];
} pl_diff_outcome;

typedef struct pl_diff pl_diff;

/* Unless `is_all_otlp`, only what a pprof can hold is compared, and the rest is counted in
 * `uncompared`. An OTLP input must then be added after the other. */
pl_diff *pl_start_diff(bool is_all_otlp, pl_omissions *uncompared, pl_arena *arena);

void pl_add_to_diff(pl_diff *diff, pl_diff_side side, const pl_document *document,
                    pl_arena *scratch);

/* `tolerance` is in percent. Up to `most` differences of each kind are described. */
pl_diff_outcome pl_finish_diff(pl_diff *diff, double tolerance, size_t most, pl_arena *arena);

#endif
