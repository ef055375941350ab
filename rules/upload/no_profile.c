#include "rules/requests.h"

enum {
    AT_INGEST,
    IN_PUSH,
    IN_WRITE_RAW,
    IDLE_WRITE_RAW,
};

static void check_upload(pl_check *check, const pl_upload *upload)
{
    bool is_for_parca = upload->route == PROFLINT_ROUTE_WRITE_RAW;
    unsigned kind = is_for_parca                           ? IN_WRITE_RAW
                    : upload->route == PROFLINT_ROUTE_PUSH ? IN_PUSH
                                                           : AT_INGEST;
    if (!pl_flag_request(check, is_for_parca ? IDLE_WRITE_RAW : kind, upload,
                         PL_REQUEST_NO_PROFILE) &&
        upload->content.is_empty && pl_flag_item(check, kind, upload))
        pl_say(check, "the profile has no bytes");
}

/* clang-format off */
const pl_rule pl_rule_upload_no_profile = {
    .id = "upload/no-profile",
    .origin = PROFLINT_CONSUMER,
    .summary = "an upload without a profile, or with an empty one",
    .explanation =
        "Even a profile without samples has some bytes. None at all usually mean that the client "
        "read a buffer before its profiler had stopped, or read a stream twice. OTLP allows an "
        "empty request, so that is no finding.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {
        [AT_INGEST] = {
            .when = "at /ingest",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope answers 200 and stores nothing",
            .fix = PL_BY_HAND("send the pprof as the body, or as the file part \"profile\""),
        },
        [IN_PUSH] = {
            .when = "in Push",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope fails the call",
            .fix = PL_BY_HAND("put the pprof in raw_profile"),
        },
        [IN_WRITE_RAW] = {
            .when = "a sample of WriteRaw is empty",
            .severity = PROFLINT_ERROR,
            .effect = "Parca reports success and stores nothing of it",
            .fix = PL_BY_HAND("put the pprof in raw_profile"),
        },
        [IDLE_WRITE_RAW] = {
            .when = "WriteRaw has no sample",
            .severity = PROFLINT_WARNING,
            .effect = "Parca reports success, and has nothing to store",
            .fix = PL_BY_HAND("send no request while there is no profile"),
        },
    },
};
