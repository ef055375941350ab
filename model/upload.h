/* One item of an upload as the rules see it: a profile, and what its request says about it. */
#ifndef PL_MODEL_UPLOAD_H
#define PL_MODEL_UPLOAD_H

#include "model/document.h"
#include "proflint.h"

/* What only the reader of a request can see. It reads on as the sender meant it, so that the rest
 * is still checked, and the writer makes good those that a repair has mended. */
typedef enum pl_request_fault {
    PL_REQUEST_MALFORMED, /* it cannot be taken apart */
    PL_REQUEST_MISENCODED,
    PL_REQUEST_IN_ZSTD, /* a fault only to some backends, as is the next */
    PL_REQUEST_ODD_TYPE,
    PL_REQUEST_WRONG_TYPE, /* protobuf for JSON, or the reverse */
    PL_REQUEST_NO_PROFILE,

    /* Of /ingest. */
    PL_REQUEST_NO_FORMAT,
    PL_REQUEST_UNESCAPED_NAME,
    PL_REQUEST_UNCLOSED_NAME,
    PL_FORM_WITH_FORMAT,
    PL_FORM_UNDECLARED,
    PL_FORM_COMPRESSED,
    PL_FORM_MISNAMED_PROFILE,
    PL_FORM_PROFILE_NO_FILE,
    PL_FORM_CONFIG_NO_FILE,
    PL_FORM_SECOND_PROFILE,
    PL_FORM_PREVIOUS_PROFILE,
    PL_FORM_BAD_CONFIG,
    PL_REQUEST_FAULT_COUNT,
} pl_request_fault;

/* A bit for each. */
typedef uint32_t pl_fault_set;
#define PL_FAULT_BIT(fault) ((pl_fault_set)1 << (fault))

typedef struct pl_upload_label {
    pl_str name;
    pl_str value;
    pl_str source; /* the message that it was read from, if there was one */
    bool is_changed;
    bool is_dropped;
} pl_upload_label;

typedef PL_VECTOR(pl_upload_label) pl_upload_labels;

#define PL_METRIC_LABEL "__name__"
#define PL_SERVICE_LABEL "service_name"
#define PL_KEY_SERVICE "service.name" /* the same in OTLP */
#define PL_UNKNOWN_COUNT SIZE_MAX

/* What the item's profile turns out to be. */
typedef struct pl_upload_content {
    pl_file_format format;
    size_t mapping_count; /* as read; or PL_UNKNOWN_COUNT */
    bool is_misplaced;    /* it is not what the route takes */
    bool is_convertible;
    bool is_empty; /* where a pprof is due */
} pl_upload_content;

typedef struct pl_upload {
    proflint_route route;
    bool is_grpc;
    bool is_json;
    const char *const *faults; /* the description of each; NULL for those that it does not have */
    pl_fault_set mended;

    size_t series; /* its place in a batch */
    size_t sample;
    pl_str profile;
    pl_upload_content content;

    bool is_labelled; /* the request was read far enough to tell */
    pl_upload_labels labels;
    bool are_labels_changed; /* or the application is */
    size_t info_count;       /* of Parca's executable_info */

    /* Of /ingest. */
    pl_str application; /* what `name` has before its labels */
    pl_str spy;
    bool is_from_dotnet; /* so Pyroscope mends that agent's known faults itself */
} pl_upload;

/* The description of a fault that is there and not mended; otherwise NULL. */
static inline const char *pl_fault_of(const pl_upload *upload, pl_request_fault fault)
{
    return upload->mended & PL_FAULT_BIT(fault) ? NULL : upload->faults[fault];
}

/* The label of that name which counts, or NULL. In /ingest's `name` that is the last. */
static inline pl_upload_label *pl_label_named(const pl_upload *upload, const char *name)
{
    size_t count = upload->labels.count;
    for (size_t i = 0; i < count; i++) {
        pl_upload_label *label =
            &upload->labels.items[upload->route == PROFLINT_ROUTE_INGEST ? count - 1 - i : i];
        if (!label->is_dropped && pl_str_is(label->name, name))
            return label;
    }
    return NULL;
}

static inline pl_str pl_label_value(const pl_upload *upload, const char *name)
{
    const pl_upload_label *label = pl_label_named(upload, name);
    return label ? label->value : (pl_str){0};
}

/* Whether the backend puts the upload's own time in place of this one, which is in 1970. `upload`
 * may be NULL. */
static inline bool pl_is_time_replaced(const pl_upload *upload, int64_t time)
{
    const int64_t year = INT64_C(365) * 24 * 3600 * 1000000000;
    return upload && upload->route == PROFLINT_ROUTE_INGEST && time >= 0 && time < year;
}

#endif
