#include "rules/requests.h"

static void check_upload(pl_check *check, const pl_upload *upload)
{
    if (!pl_is_for_pyroscope(upload))
        return;
    uint64_t most = pl_limit_of(check->settings, PL_PYROSCOPE, "series-labels");
    pl_filed_labels labels = pl_file_labels(upload, check->scratch);
    if (labels.count <= most || !pl_flag_label(check, 0, upload, NULL))
        return;
    size_t own = 0;
    while (own < labels.count && !labels.items[own].source)
        own++;
    pl_say(check, "the series has %zu labels%s, and pyroscope.series-labels is %" PRIu64,
           labels.count,
           own > 0 ? pl_format(check->scratch, ", with Pyroscope's own %zu", own) : "", most);
}

/* clang-format off */
const pl_rule pl_rule_upload_label_count = {
    .id = "upload/label-count",
    .origin = PROFLINT_CONSUMER,
    .summary = "an upload with more labels than Pyroscope takes",
    .explanation =
        "A series may have pyroscope.series-labels, 30. Labels without a value do not count. "
        "/ingest adds __name__, __delta__, pyroscope_spy and service_name, and ignores most labels "
        "that start with __. The string labels of samples count too: with `--target pyroscope`, "
        "pyroscope/label-count adds them to these.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "Pyroscope refuses the upload",
        .fix = PL_BY_HAND("send fewer labels, or raise the limit in the server and with "
                          "--target-limit"),
    }},
};
