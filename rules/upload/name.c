#include "rules/requests.h"

#define ALSO_ALLOWED "-./"

enum {
    MISSING,
    ONLY_LABEL,
    CHARACTER,
    UNESCAPED,
    UNCLOSED,
};

static void check_upload(pl_check *check, const pl_upload *upload)
{
    if (upload->route != PROFLINT_ROUTE_INGEST || !upload->is_labelled)
        return;
    pl_flag_request(check, UNESCAPED, upload, PL_REQUEST_UNESCAPED_NAME);
    pl_flag_request(check, UNCLOSED, upload, PL_REQUEST_UNCLOSED_NAME);
    pl_str name = upload->application;
    bool has_label = pl_label_value(upload, PL_SERVICE_LABEL).size > 0;
    if (name.size == 0 && pl_flag_label(check, has_label ? ONLY_LABEL : MISSING, upload, NULL))
        pl_say(check, "the target names no application");
    if (!pl_str_equal(name, pl_name_of_only(name, ALSO_ALLOWED, check->scratch)) &&
        pl_flag_label(check, CHARACTER, upload, NULL))
        pl_say(check, "the application \"%s\" has a character other than letters, digits and _-./",
               pl_excerpt(check->scratch, name));
}

static void rename_application(pl_editor *edit, pl_str name)
{
    edit->upload->application = pl_name_of_only(name, ALSO_ALLOWED, edit->scratch);
    edit->upload->are_labels_changed = true;
}

static void take_from_label(pl_editor *edit, pl_hit hit)
{
    (void)hit;
    rename_application(edit, pl_label_value(edit->upload, PL_SERVICE_LABEL));
}

static void move_to_label(pl_editor *edit, pl_hit hit)
{
    (void)hit;
    pl_str name = edit->upload->application;
    bool fits_label = !memchr(name.data, ',', name.size) && !memchr(name.data, '}', name.size);
    if (fits_label && !pl_label_named(edit->upload, PL_SERVICE_LABEL) &&
        !pl_label_named(edit->upload, PL_METRIC_LABEL))
        pl_append_label(edit, PL_SERVICE_LABEL, name);
    rename_application(edit, name);
}

/* clang-format off */
const pl_rule pl_rule_upload_name = {
    .id = "upload/name",
    .origin = PROFLINT_CONSUMER,
    .summary = "a missing or bad parameter name",
    .explanation =
        "/ingest needs name=APPLICATION, or name=APPLICATION{KEY=VALUE,...}, escaped as a query is. "
        "The application becomes the label service_name, unless that is given. A label may have "
        "characters that the application may not, so the fix for those keeps the service's name.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {
        [MISSING] = {
            .when = "there is no application",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload: \"service name is required\"",
            .fix = PL_BY_HAND("set the client's application name"),
        },
        [ONLY_LABEL] = {
            .when = "there is only the label service_name",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload: \"service name is required\"",
            .fix = PL_SAFE(take_from_label, "name the application after the label"),
        },
        [CHARACTER] = {
            .when = "it has a character that is not allowed",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload: \"invalid service name\"",
            .fix = PL_SAFE(move_to_label, "write _ for it, and keep the name in service_name"),
        },
        [UNESCAPED] = {
            .when = "the parameter is not escaped",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload, since it does not see the parameter",
            .fix = PL_INFERRED(pl_mend_request, "escape it"),
        },
        [UNCLOSED] = {
            .when = "its closing brace is missing",
            .severity = PROFLINT_WARNING,
            .effect = "Pyroscope drops the last label",
            .fix = PL_BY_HAND("close the brace, and escape any & in a label, which cuts the name"),
        },
    },
};
