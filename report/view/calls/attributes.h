/* What pprof keeps in fields and OTLP in attributes. Each is empty where it is missing. */
#ifndef PL_REPORT_VIEW_CALLS_ATTRIBUTES_H
#define PL_REPORT_VIEW_CALLS_ATTRIBUTES_H

#include "model/document.h"

/* One long attribute may serve any number of mappings, so only its start is taken. */
pl_str pl_build_id_of(const pl_dataset *data, uint32_t mapping);
pl_str pl_drop_frames_of(const pl_dataset *data, uint32_t profile);
pl_str pl_keep_frames_of(const pl_dataset *data, uint32_t profile);

/* The name of the first sample type that is declared to be a default. */
pl_str pl_default_type_of(const pl_document *document);

/* Whether `pprof -diff_base` has marked a sample as one of the profile that it subtracted. */
bool pl_is_of_diff_base(const pl_dataset *data, uint32_t sample);

#endif
