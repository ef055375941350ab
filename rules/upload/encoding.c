#include "rules/requests.h"

enum {
    MISDECLARED,
    FORM,
    ZSTD,
};

/* Which compressions Pyroscope takes for OTLP over gRPC is not known. */
static void check_upload(pl_check *check, const pl_upload *upload)
{
    pl_flag_request(check, MISDECLARED, upload, PL_REQUEST_MISENCODED);
    pl_flag_request(check, FORM, upload, PL_FORM_COMPRESSED);
    if (upload->route == PROFLINT_ROUTE_PUSH || pl_is_otlp_for_pyroscope(check, upload))
        pl_flag_request(check, ZSTD, upload, PL_REQUEST_IN_ZSTD);
}

/* clang-format off */
const pl_rule pl_rule_upload_encoding = {
    .id = "upload/encoding",
    .origin = PROFLINT_CONSUMER,
    .summary = "a request in a compression that its backend will not take off",
    .explanation =
        "A backend goes by Content-Encoding, or by grpc-encoding and the frame's flag, and takes "
        "off just that one layer. /ingest is the exception: it ignores the header, and finds only "
        "a pprof's own gzip. Pyroscope takes no zstd, on Push or for OTLP over HTTP; the latter is "
        "a finding only with `--target pyroscope`.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {
        [MISDECLARED] = {
            .when = "the body is not as the headers declare",
            .severity = PROFLINT_ERROR,
            .effect = "the backend refuses the whole request",
            .fix = PL_SAFE(pl_mend_request, "encode the body as it is declared"),
        },
        [FORM] = {
            .when = "a form is compressed",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload, since /ingest ignores Content-Encoding",
            .fix = PL_SAFE(pl_mend_request, "send the form as it is"),
        },
        [ZSTD] = {
            .when = "it is zstd, for Pyroscope",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload",
            .fix = PL_SAFE(pl_mend_request, "send it in gzip"),
        },
    },
};
