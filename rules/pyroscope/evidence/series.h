/* The labels by which Pyroscope files a sample: four of its own, then those of the resource, of the
 * scope and of the sample. The first to have a name keeps it. For a pprof whose upload is
 * known, the labels of that come before the sample's instead. */
#ifndef PL_RULES_PYROSCOPE_EVIDENCE_SERIES_H
#define PL_RULES_PYROSCOPE_EVIDENCE_SERIES_H

#include "rules/pyroscope_view.h"
#include "rules/requests.h"

enum {
    PL_OWN_SERIES_LABELS = 4,
};

/* What has the label's name already. */
typedef enum pl_rival {
    PL_NO_RIVAL,
    PL_OWN_LABEL, /* of Pyroscope's four */
    PL_OUTER_LABEL,
    PL_SIBLING_LABEL, /* earlier in the same list */
} pl_rival;

typedef struct pl_series_label {
    pl_place place; /* a row of PL_PAIRS or of PL_LABELS */
    pl_place key_place;
    pl_place value_place;
    pl_str key;
    pl_any value;
    uint32_t position; /* in the series, from 1; a rival's, or 0 for Pyroscope's own */
    pl_rival rival;
    pl_any rival_value;
    uint32_t namesakes; /* before it, since its rival */
} pl_series_label;

/* Visits each label with a name and a value on each sample that is stored, but not those that hold
 * trace and span ids. A resource's or scope's are visited once, with its first such sample. */
void pl_walk_series(pl_check *check, void (*visit)(pl_check *check, const pl_series_label *label));

static inline bool pl_has_uploaded_labels(const pl_check *check)
{
    const pl_upload *upload = check->settings->upload;
    return upload && pl_is_for_pyroscope(upload) && !pl_pyroscope_converts(check->data);
}

/* Calls `visit` for each list of attributes on a resource or scope that has samples. */
void pl_walk_envelopes(pl_check *check, void (*visit)(pl_check *check, pl_span pairs));

#endif
