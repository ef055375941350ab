/* What the rules of uploads share. */
#ifndef PL_RULES_REQUESTS_H
#define PL_RULES_REQUESTS_H

#include "base/utf8.h"
#include "model/upload.h"
#include "repair/edit.h"

/* Reports a fault of the request, if it has it, in its reader's words. */
bool pl_flag_request(pl_check *check, unsigned case_index, const pl_upload *upload,
                     pl_request_fault fault);

/* The fix for such a finding. */
void pl_mend_request(pl_editor *edit, pl_hit hit);

/* As pl_flag(), at an item's profile, and at one of its labels or, with NULL, at them all. */
bool pl_flag_item(pl_check *check, unsigned case_index, const pl_upload *upload);
bool pl_flag_label(pl_check *check, unsigned case_index, const pl_upload *upload,
                   const pl_upload_label *label);

/* The label that was flagged, for a fix to change. */
pl_upload_label *pl_edit_label(pl_editor *edit, pl_hit hit);
void pl_drop_label(pl_editor *edit, pl_hit hit);
void pl_append_label(pl_editor *edit, const char *name, pl_str value);

#define PL_EACH_LABEL(label, upload)                                                        \
    for (size_t label##_index = 0; label##_index < (upload)->labels.count; label##_index++) \
        for (const pl_upload_label *(label) = &(upload)->labels.items[label##_index];       \
             (label) && !(label)->is_dropped; (label) = NULL)

static inline bool pl_is_for_pyroscope(const pl_upload *upload)
{
    return upload->is_labelled && upload->route != PROFLINT_ROUTE_WRITE_RAW;
}

/* Whether it is OTLP over HTTP, and Pyroscope is named as its backend. */
static inline bool pl_is_otlp_for_pyroscope(const pl_check *check, const pl_upload *upload)
{
    return upload->route == PROFLINT_ROUTE_OTLP && !upload->is_grpc &&
           (check->settings->audience.named & PL_TARGET_BIT(PL_PYROSCOPE));
}

/* A label as the backend files the profile under it. */
typedef struct pl_filed_label {
    pl_str name;
    pl_str value;                  /* empty if it depends on the profile */
    const pl_upload_label *source; /* NULL if the backend adds it */
} pl_filed_label;

typedef PL_VECTOR(pl_filed_label) pl_filed_labels;

/* The labels of the series: the backend's own first, and without those that it passes over. */
pl_filed_labels pl_file_labels(const pl_upload *upload, pl_arena *arena);

/* `name` with _ for each character but letters, digits and those of `allowed`. */
pl_str pl_name_of_only(pl_str name, const char *allowed, pl_arena *arena);

#endif
