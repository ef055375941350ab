#include "rules/requests.h"

enum {
    MESSAGE,
    FORM,
    SPELLING,
};

static void check_upload(pl_check *check, const pl_upload *upload)
{
    pl_flag_request(check, MESSAGE, upload, PL_REQUEST_WRONG_TYPE);
    pl_flag_request(check, FORM, upload, PL_FORM_UNDECLARED);
    if (pl_is_otlp_for_pyroscope(check, upload))
        pl_flag_request(check, SPELLING, upload, PL_REQUEST_ODD_TYPE);
}

/* clang-format off */
const pl_rule pl_rule_upload_content_type = {
    .id = "upload/content-type",
    .origin = PROFLINT_CONSUMER,
    .summary = "a content type that does not fit the body",
    .explanation =
        "No backend looks at a body to see what it is. A form's type must also give its boundary, "
        "which is lost when a client sets the header by hand. For OTLP over HTTP, Pyroscope compares "
        "the type letter for letter; that is a finding only with `--target pyroscope`.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {
        [MESSAGE] = {
            .when = "protobuf is declared as JSON, or the reverse",
            .severity = PROFLINT_ERROR,
            .effect = "the backend refuses the whole request",
            .fix = PL_SAFE(pl_mend_request, "declare what the body is"),
        },
        [FORM] = {
            .when = "it does not declare a form and its boundary",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload, or reads it as folded text",
            .fix = PL_SAFE(pl_mend_request, "declare the form, with the boundary that it has"),
        },
        [SPELLING] = {
            .when = "it has a parameter, in OTLP for Pyroscope",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload: \"Unsupported Content-Type\"",
            .fix = PL_SAFE(pl_mend_request, "give the type alone"),
        },
    },
};
