#include "rules/requests.h"

static void check_upload(pl_check *check, const pl_upload *upload)
{
    pl_flag_request(check, 0, upload, PL_FORM_BAD_CONFIG);
}

/* clang-format off */
const pl_rule pl_rule_upload_sample_type_config = {
    .id = "upload/sample-type-config",
    .origin = PROFLINT_CONSUMER,
    .summary = "a sample_type_config that Pyroscope cannot decode",
    .explanation =
        "It is a JSON object with an object for each sample type. There units, display-name and "
        "aggregation are strings, and cumulative and sampled are true or false.\n\n"
        "The part is optional, but its display names are all that tells a mutex profile from a "
        "block profile. So leaving it out is lossy, though no value changes.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "Pyroscope refuses the upload",
        .fix = PL_LOSSY(pl_mend_request, "leave the part out"),
    }},
};
