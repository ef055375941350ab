/* Chrome's format knows a thread by its pid and tid alone, so a number that comes again needs a
 * substitute. */
#ifndef PL_PROTO_CHROME_IDS_H
#define PL_PROTO_CHROME_IDS_H

#include "model/timeline.h"

typedef struct pl_chrome_id {
    int32_t pid;
    int32_t tid; /* 0 for a process */
} pl_chrome_id;

typedef struct pl_chrome_ids {
    pl_chrome_id *processes;
    pl_chrome_id *threads;
} pl_chrome_ids;

/* Substitutes are -1, -2 and so on, for processes first, passing over real numbers. */
pl_chrome_ids pl_assign_chrome_ids(const pl_timeline *timeline, pl_arena *arena);

#endif
