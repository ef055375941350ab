/* Makes a finding of a miss. The engine folds all of a case into one, and sees one record at a
 * time, so the family `expect` has only descriptors there. */
#ifndef PL_LIB_EXPECT_MISS_H
#define PL_LIB_EXPECT_MISS_H

#include "lib/job.h"

/* Its texts are printable, and need not last. */
typedef struct pl_miss {
    const char *rule;
    const char *subject; /* by which a baseline knows it; NULL if none may excuse it */
    const char *message; /* NULL while nothing is missed */
    const char *advice;  /* NULL for the rule's own */
    proflint_detail details[PL_MAX_DETAILS];
    size_t detail_count;
} pl_miss;

/* Adds a line of context, unless there are enough. */
static inline void pl_show_with(pl_miss *miss, const char *label, const char *text)
{
    if (miss->detail_count < PL_MAX_DETAILS)
        miss->details[miss->detail_count++] = (proflint_detail){label, text};
}

/* Adds it to the findings of the input, as the settings would have it. */
void pl_enter_miss(pl_job *job, const pl_miss *miss);

#endif
