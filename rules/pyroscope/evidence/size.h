/* The size that Pyroscope's limits go by: not the file's, but that of the pprof which it has
 * decoded or converted, encoded anew. */
#ifndef PL_RULES_PYROSCOPE_EVIDENCE_SIZE_H
#define PL_RULES_PYROSCOPE_EVIDENCE_SIZE_H

#include "model/equal.h"
#include "repair/fates.h"
#include "rules/pyroscope_view.h"

/* It keeps its memory between measurements, and is valid while the dataset does not change. */
typedef struct pl_scales pl_scales;

pl_scales *pl_new_scales(pl_equality *equality);

/* The size of a push as it is, or with `fates` as it would be after pl_carry_out_fates(). It is
 * exact for a pprof. For OTLP it is close: Pyroscope numbers some rows in no fixed order. */
uint64_t pl_pyroscope_size(pl_scales *scales, pl_push push, const pl_fate *fates,
                           bool drops_unread_labels);

/* The same without unread labels, and as if equal rows stayed apart, which is quicker to find. */
uint64_t pl_pyroscope_rough_size(pl_scales *scales, pl_push push, const pl_fate *fates);

/* The frames of all samples, which bounds the time that measuring takes. */
uint64_t pl_count_sampled_frames(const pl_dataset *data);

#endif
