#ifndef PL_LIB_BASELINE_H
#define PL_LIB_BASELINE_H

#include "validate/subjects.h"

enum {
    PL_BASELINE_VERSION = 1,
    PL_BASELINE_ERROR_SIZE = 256,
};

/* It points into itself, so it must not be copied. */
struct proflint_baseline {
    pl_pool pool;
    pl_arena arena;
    pl_subjects entries;
    char error[PL_BASELINE_ERROR_SIZE];
};

#endif
