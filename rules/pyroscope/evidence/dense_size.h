/* The size of the usual pprof when encoded as it stands. It is found a column at a time, which is
 * several times as fast as a message at a time. */
#ifndef PL_RULES_PYROSCOPE_EVIDENCE_DENSE_SIZE_H
#define PL_RULES_PYROSCOPE_EVIDENCE_DENSE_SIZE_H

#include "rules/pyroscope_view.h"

/* Whether every sound reference is written as its row, in at most three bytes. */
bool pl_refers_by_rows(const pl_dataset *data);

/* The same, and that no string is lost, no field is unknown, and no values are missing. */
bool pl_is_dense(const pl_dataset *data, pl_push push);

/* The bytes of its samples, locations, mappings, functions and strings. */
uint64_t pl_dense_size(const pl_dataset *data, pl_push push, pl_arena *arena);

#endif
