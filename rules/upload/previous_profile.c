#include "rules/requests.h"

static void check_upload(pl_check *check, const pl_upload *upload)
{
    pl_flag_request(check, 0, upload, PL_FORM_PREVIOUS_PROFILE);
}

/* clang-format off */
const pl_rule pl_rule_upload_previous_profile = {
    .id = "upload/previous-profile",
    .origin = PROFLINT_CONSUMER,
    .summary = "a form with the obsolete part prev_profile",
    .explanation =
        "Old clients send counters that run from the start of the process, and with them the last "
        "upload, for the server to subtract. Pyroscope no longer does. Leaving the part out would "
        "be no repair: the whole of each counter would be stored as one interval's.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "Pyroscope refuses the upload: \"unsupported client version\"",
        .fix = PL_BY_HAND("update the client, or send the result of `proflint delta` alone"),
    }},
};
