#include "rules/requests.h"

enum {
    ONE,
    SEVERAL,
};

static void check_upload(pl_check *check, const pl_upload *upload)
{
    static const char *const nouns[] = {
        [PL_FORMAT_PPROF] = "a pprof",           [PL_FORMAT_OTLP] = "OTLP",
        [PL_FORMAT_PARCA] = "a Parca response",  [PL_FORMAT_PERFETTO] = "a Perfetto trace",
        [PL_FORMAT_LEGACY] = "a legacy profile",
    };
    const pl_upload_content *content = &upload->content;
    bool takes_otlp = upload->route == PROFLINT_ROUTE_OTLP;
    bool is_record = upload->route == PROFLINT_ROUTE_RECORD;
    if (!content->is_misplaced ||
        !pl_flag_item(check, content->is_convertible ? ONE : SEVERAL, upload))
        return;
    if ((takes_otlp || is_record) && content->format == PL_FORMAT_OTLP)
        pl_say(check, "the payload is wrapped or framed, and the route takes it only bare");
    else
        pl_say(check, "this is %s, and the route takes only %s", nouns[content->format],
               takes_otlp  ? "OTLP"
               : is_record ? "pprof and OTLP"
                           : "pprof");
}

/* The job has seen to the conversion. */
static void accept_conversion(pl_editor *edit, pl_hit hit)
{
    (void)hit;
    edit->upload->content.is_misplaced = false;
}

/* clang-format off */
const pl_rule pl_rule_upload_wrong_format = {
    .id = "upload/wrong-format",
    .origin = PROFLINT_CONSUMER,
    .summary = "a profile in a format that its route does not take",
    .explanation =
        "/ingest, Push and WriteRaw take pprof in protobuf, and unlike `go tool pprof` no legacy "
        "text. The OTLP routes take one bare payload. The fix is that of `proflint convert`, and "
        "the report lists what the new format cannot hold. It fails where that would make several "
        "outputs, as OTLP with the profiles of several resources does.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {
        [ONE] = {
            .when = "it can be converted",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_REWRAPS,
            .effect = "the backend refuses the upload",
            .fix = PL_SAFE(accept_conversion, "convert it"),
        },
        [SEVERAL] = {
            .when = "it is several payloads, on an OTLP route",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = "the backend refuses the upload",
            .fix = PL_BY_HAND("send each as OTLP, in a request of its own"),
        },
    },
};
