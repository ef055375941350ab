/* An OTLP request that is larger than a server takes. */
#ifndef PL_RULES_OVERSIZE_H
#define PL_RULES_OVERSIZE_H

#include "repair/edit.h"

enum {
    PL_FITS_TIDIED,
    PL_FITS_FOLDED,
    PL_BEYOND_FOLDING,
    PL_OVERSIZE_CASE_COUNT,
};

/* Flags the dataset in hand if its payload, or the JSON of that, has more than `limit` bytes. */
void pl_check_size(pl_check *check, uint64_t limit);

void pl_fix_by_tidying(pl_editor *edit, pl_hit hit);
void pl_fix_by_shrinking(pl_editor *edit, pl_hit hit);

/* clang-format off */
#define PL_OVERSIZE_CASES(refusal)                                                            \
    [PL_FITS_TIDIED] = {                                                                      \
        .when = "OTLP fits without its waste",                                                \
        .severity = PROFLINT_ERROR,                                                           \
        .effect = (refusal),                                                                  \
        .fix = PL_SAFE(pl_fix_by_tidying, "merge duplicates, and drop unused entries"),       \
    },                                                                                        \
    [PL_FITS_FOLDED] = {                                                                      \
        .when = "it fits with stacks folded",                                                 \
        .severity = PROFLINT_ERROR,                                                           \
        .effect = (refusal),                                                                  \
        .fix = PL_LOSSY(pl_fix_by_shrinking,                                                  \
                        "fold the lightest stacks into their callers; the totals stay"),      \
    },                                                                                        \
    [PL_BEYOND_FOLDING] = {                                                                   \
        .when = "folding would not be enough",                                                \
        .severity = PROFLINT_ERROR,                                                           \
        .effect = (refusal),                                                                  \
        .fix = PL_BY_HAND("have the exporter send smaller batches, or raise the limit"),      \
    }
/* clang-format on */

#endif
