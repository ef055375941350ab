/* Which samples of a push may be dropped or joined. */
#ifndef PL_RULES_PYROSCOPE_EVIDENCE_KINDS_H
#define PL_RULES_PYROSCOPE_EVIDENCE_KINDS_H

#include "model/equal.h"
#include "rules/pyroscope_view.h"

/* Whether it has values that are all zero, and no timestamp. */
bool pl_is_idle_sample(const pl_dataset *data, uint32_t sample);
pl_push pl_without_idle_samples(const pl_dataset *data, pl_push push, pl_arena *arena);

/* Whether Pyroscope makes nothing of this row of PL_LABELS. */
bool pl_is_unread_label(const pl_dataset *data, uint32_t label);

/* For each sample, a number that it shares with those that it may be joined to. With `strips`, the
 * labels and timestamps that Pyroscope does not store keep none apart. */
const uint32_t *pl_number_kinds(pl_equality *equality, pl_push push, bool strips);

#endif
