/* Matching the stacks of a call tree. Time and memory are linear in its nodes, however deep. */
#ifndef PL_LIB_EXPECT_STACKS_H
#define PL_LIB_EXPECT_STACKS_H

#include "lib/expect/expectations.h"
#include "report/view/calls/tree.h"

typedef struct pl_stack_match {
    pl_fraction weight;
    const bool *is_match; /* for each node, as the leaf of a stack */
    pl_str too_costly;    /* a pattern that ran out of steps, so that the rest is void; or empty */
    pl_str unmatched;     /* the first pattern that no function matches; or empty */
} pl_stack_match;

pl_stack_match pl_match_stacks(const pl_call_tree *tree, size_t type, pl_wanted_stack wanted,
                               pl_arena *arena);

/* What matches the same stacks upside down. */
pl_wanted_stack pl_reverse_stack(pl_wanted_stack wanted, pl_arena *arena);

/* Such as "root main > ... > work"; printable. */
const char *pl_describe_wanted_stack(pl_wanted_stack wanted, pl_arena *arena);

/* A node's stack from the root on, with its middle left out if it is long; printable. */
const char *pl_describe_stack(const pl_call_tree *tree, uint32_t node, pl_arena *arena);

#endif
