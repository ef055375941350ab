#include "rules/requests.h"

static void check_size(pl_check *check, const pl_upload *upload, const pl_filed_label *label,
                       bool is_name)
{
    const char *limit = is_name ? "label-name-bytes" : "label-value-bytes";
    uint64_t most = pl_limit_of(check->settings, PL_PYROSCOPE, limit);
    size_t size = is_name ? label->name.size : label->value.size;
    if (size > most && pl_flag_label(check, 0, upload, label->source))
        pl_say(check, "the %s \"%s\" has %zu bytes, and pyroscope.%s is %" PRIu64,
               is_name ? "name" : "value of", pl_excerpt(check->scratch, label->name), size, limit,
               most);
}

static void check_upload(pl_check *check, const pl_upload *upload)
{
    if (!pl_is_for_pyroscope(upload))
        return;
    pl_filed_labels labels = pl_file_labels(upload, check->scratch);
    for (size_t i = 0; i < labels.count; i++) {
        check_size(check, upload, &labels.items[i], true);
        check_size(check, upload, &labels.items[i], false);
    }
}

/* clang-format off */
const pl_rule pl_rule_upload_label_length = {
    .id = "upload/label-length",
    .origin = PROFLINT_CONSUMER,
    .summary = "an upload with a label that is too long for Pyroscope",
    .explanation =
        "A name may have pyroscope.label-name-bytes, 1,024, and a value "
        "pyroscope.label-value-bytes, 2,048. A label is not shortened, since two series could then "
        "become one.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "Pyroscope refuses the upload",
        .fix = PL_BY_HAND("shorten the label, or raise the limit in the server and with "
                          "--target-limit"),
    }},
};
