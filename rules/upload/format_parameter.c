#include "rules/requests.h"

enum {
    MISSING,
    ON_FORM,
};

static void check_upload(pl_check *check, const pl_upload *upload)
{
    pl_flag_request(check, MISSING, upload, PL_REQUEST_NO_FORMAT);
    pl_flag_request(check, ON_FORM, upload, PL_FORM_WITH_FORMAT);
}

/* clang-format off */
const pl_rule pl_rule_upload_format_parameter = {
    .id = "upload/format-parameter",
    .origin = PROFLINT_CONSUMER,
    .summary = "a parameter format that does not fit the body",
    .explanation =
        "At /ingest, format=pprof means that the whole body is a pprof, whatever its content type. "
        "Without it a body is a form if its type says so, and otherwise folded text. Real folded "
        "text is healthy, and is not checked.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {
        [MISSING] = {
            .when = "a pprof is sent without format=pprof",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope does not read the body as a pprof, so none of its samples is stored",
            .fix = PL_SAFE(pl_mend_request, "put format=pprof in the target"),
        },
        [ON_FORM] = {
            .when = "a form is sent with it",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload, since it takes the whole form for a pprof",
            .fix = PL_SAFE(pl_mend_request, "take format=pprof out of the target"),
        },
    },
};
