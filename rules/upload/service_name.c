#include "rules/requests.h"

enum {
    MISSING,
    DOTTED,
    EMPTY,
};

static void check_upload(pl_check *check, const pl_upload *upload)
{
    if (!pl_is_for_pyroscope(upload))
        return;
    const pl_upload_label *label = pl_label_named(upload, PL_SERVICE_LABEL);
    bool is_dotted = pl_label_value(upload, PL_KEY_SERVICE).size > 0;
    if (label && label->value.size == 0 && pl_flag_label(check, EMPTY, upload, label))
        pl_say(check, PL_SERVICE_LABEL " is empty");
    if (!label && upload->route == PROFLINT_ROUTE_PUSH &&
        pl_flag_label(check, is_dotted ? DOTTED : MISSING, upload, NULL))
        pl_say(check, "the series has no " PL_SERVICE_LABEL "%s",
               is_dotted ? ", only " PL_KEY_SERVICE : "");
}

static void copy_dotted(pl_editor *edit, pl_hit hit)
{
    (void)hit;
    pl_append_label(edit, PL_SERVICE_LABEL, pl_label_value(edit->upload, PL_KEY_SERVICE));
}

/* clang-format off */
const pl_rule pl_rule_upload_service_name = {
    .id = "upload/service-name",
    .origin = PROFLINT_CONSUMER,
    .summary = "a series without a service_name, for Pyroscope",
    .explanation =
        "Pyroscope files every profile under a service. A series of Push that names none is stored "
        "all the same, but added up with all others like it; `--severity upload/service-name=error` "
        "turns those away. A label that is there and empty is refused, at /ingest too.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {
        [MISSING] = {
            .when = "it is missing",
            .severity = PROFLINT_WARNING,
            .effect = "Pyroscope files the profile under unknown_service",
            .fix = PL_BY_HAND("give the series a service_name"),
        },
        [DOTTED] = {
            .when = "there is only service.name",
            .severity = PROFLINT_WARNING,
            .effect = "Pyroscope files the profile under unknown_service",
            .fix = PL_INFERRED(copy_dotted, "add service_name with the same value"),
        },
        [EMPTY] = {
            .when = "it is empty",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload: \"service name is not provided\"",
            .fix = PL_SAFE(pl_drop_label, "drop the empty label"),
        },
    },
};
