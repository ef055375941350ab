#include "rules/requests.h"

enum {
    MISNAMED,
    NO_FILE,
    CONFIG_NO_FILE,
    SECOND,
};

static void check_upload(pl_check *check, const pl_upload *upload)
{
    pl_flag_request(check, MISNAMED, upload, PL_FORM_MISNAMED_PROFILE);
    pl_flag_request(check, NO_FILE, upload, PL_FORM_PROFILE_NO_FILE);
    pl_flag_request(check, CONFIG_NO_FILE, upload, PL_FORM_CONFIG_NO_FILE);
    pl_flag_request(check, SECOND, upload, PL_FORM_SECOND_PROFILE);
}

/* clang-format off */
const pl_rule pl_rule_upload_form_part = {
    .id = "upload/form-part",
    .origin = PROFLINT_CONSUMER,
    .summary = "a part of a form that Pyroscope passes over",
    .explanation =
        "Pyroscope reads the first part named profile and the first named sample_type_config, and "
        "only if each has a file name. It answers 200 whether or not it has found one, so the "
        "client never learns of the loss. A part is renamed only if no other could be the profile.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {
        [MISNAMED] = {
            .when = "the profile's part has another name",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope answers 200 and drops the profile",
            .fix = PL_SAFE(pl_mend_request, "name the part \"profile\""),
        },
        [NO_FILE] = {
            .when = "it has no file name",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope answers 200 and drops the profile",
            .fix = PL_SAFE(pl_mend_request, "give the part a file name"),
        },
        [CONFIG_NO_FILE] = {
            .when = "sample_type_config has display names and no file name",
            .severity = PROFLINT_WARNING,
            .effect = "Pyroscope ignores the display names, and may file the profile as another kind",
            .fix = PL_SAFE(pl_mend_request, "give the part a file name"),
        },
        [SECOND] = {
            .when = "there is a second profile",
            .severity = PROFLINT_WARNING,
            .effect = "Pyroscope stores only the first",
            .fix = PL_BY_HAND("send each profile in a request of its own"),
        },
    },
};
