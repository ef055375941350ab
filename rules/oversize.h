/* An OTLP request that is larger than a server takes. */
#ifndef PL_RULES_OVERSIZE_H
#define PL_RULES_OVERSIZE_H

#include "repair/edit.h"

enum {
    PL_BEYOND_FOLDING,
    PL_OVERSIZE_CASE_COUNT,
};

/* Flags the dataset in hand if its payload, or the JSON of that, has more than `limit` bytes. */
void pl_check_size(pl_check *check, uint64_t limit);

/* clang-format off */
#define PL_OVERSIZE_CASES(refusal)                                                            \
    [PL_BEYOND_FOLDING] = {                                                                   \
        .when = "it is OTLP",                                                                 \
        .severity = PROFLINT_ERROR,                                                           \
        .effect = (refusal),                                                                  \
        .fix = PL_BY_HAND("have the exporter send smaller batches, or raise the limit"),      \
    }
/* clang-format on */

#endif
