#include "rules/requests.h"

static void check_upload(pl_check *check, const pl_upload *upload)
{
    pl_flag_request(check, 0, upload, PL_REQUEST_MALFORMED);
}

/* clang-format off */
const pl_rule pl_rule_upload_malformed = {
    .id = "upload/malformed",
    .origin = PROFLINT_SPEC,
    .summary = "a request that cannot be taken apart",
    .explanation =
        "The fault is in what carries the profiles: a gRPC frame, the transport's compression, a "
        "form, or the protobuf or JSON of Push or WriteRaw. A backend decodes all of that before it "
        "looks at any profile, so none of them is stored, and none is checked here.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = "the backend refuses the whole request",
        .fix = PL_BY_HAND("check how the client encodes the request, and what lies between"),
    }},
};
