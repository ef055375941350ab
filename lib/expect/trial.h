/* One expectation against what an input has. A trial that fails describes its miss. */
#ifndef PL_LIB_EXPECT_TRIAL_H
#define PL_LIB_EXPECT_TRIAL_H

#include "lib/expect/labels.h"
#include "lib/expect/miss.h"
#include "lib/expect/stacks.h"

enum {
    PL_MOST_LISTED = 12, /* types, keys or values in a line of context */
};

typedef struct pl_trial {
    const pl_expectation *wanted;
    const pl_call_tree *tree;
    size_t type; /* of the tree */
    const pl_label_tally *labels;
    pl_arena *arena;
    pl_miss miss;
} pl_trial;

void pl_try_total(pl_trial *t);
void pl_try_stack(pl_trial *t);
void pl_try_label(pl_trial *t);
void pl_try_symbolized(pl_trial *t);

/* Such as "cpu/nanoseconds"; printable. */
const char *pl_name_type(const pl_call_type *type, pl_arena *arena);

#endif
