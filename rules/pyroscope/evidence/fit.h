/* Bringing a dataset within Pyroscope's limits on samples and size. One plan meets both, so that no
 * weight moves twice. */
#ifndef PL_RULES_PYROSCOPE_EVIDENCE_FIT_H
#define PL_RULES_PYROSCOPE_EVIDENCE_FIT_H

#include "rules/pyroscope_view.h"

/* What it takes, each with all before it. They are the cases of both rules. */
typedef enum pl_measure {
    PL_TIDYING,
    PL_STRIPPING,
    PL_FOLDING,
    PL_NOTHING_HELPS,
} pl_measure;

/* These flag the dataset if a push is over the one limit, or the other. */
void pl_check_pyroscope_samples(pl_check *check, const pl_dataset *data);
void pl_check_pyroscope_size(pl_check *check, const pl_dataset *data);

void pl_fix_by_fitting(pl_editor *edit, pl_hit hit);

/* clang-format off */
#define PL_FITTING_CASES(refusal) {                                                                \
    [PL_TIDYING] = {                                                                               \
        .when = "it fits without its waste",                                                       \
        .severity = PROFLINT_ERROR,                                                                \
        .effect = (refusal),                                                                       \
        .fix = PL_SAFE(pl_fix_by_fitting,                                                          \
                       "merge duplicates, and drop all-zero samples and unused entries"),          \
    },                                                                                             \
    [PL_STRIPPING] = {                                                                             \
        .when = "it fits without what Pyroscope does not store",                                   \
        .severity = PROFLINT_ERROR,                                                                \
        .effect = (refusal),                                                                       \
        .fix = PL_LOSSY(pl_fix_by_fitting, "drop the labels and timestamps that Pyroscope does "   \
                                           "not store, and merge the samples that are then equal"),\
    },                                                                                             \
    [PL_FOLDING] = {                                                                               \
        .when = "it fits with stacks folded",                                                      \
        .severity = PROFLINT_ERROR,                                                                \
        .effect = (refusal),                                                                       \
        .fix = PL_LOSSY(pl_fix_by_fitting,                                                         \
                        "merge the samples that Pyroscope would, and fold the lightest stacks "    \
                        "into their callers; the totals stay"),                                    \
    },                                                                                             \
    [PL_NOTHING_HELPS] = {                                                                         \
        .when = "one sample for each root and set of labels is still too much",                    \
        .severity = PROFLINT_ERROR,                                                                \
        .effect = (refusal),                                                                       \
        .fix = PL_BY_HAND("folding cannot make it fit: have the producer upload more often or "    \
                          "write fewer labels, or raise the limit"),                               \
    },                                                                                             \
}
/* clang-format on */

#endif
