#include "rules/requests.h"

enum {
    MISSING,
    CHARACTER,
};

static pl_str legal_name(pl_str name, pl_arena *arena)
{
    pl_buffer legal = {.arena = arena};
    pl_append_text(&legal, pl_is_digit(name.data[0]) ? "_" : "");
    pl_append(&legal, pl_name_of_only(name, ":", arena));
    return pl_buffer_bytes(&legal);
}

/* Pyroscope takes the first of that name, and Parca the last. */
static const pl_upload_label *find_name(const pl_upload *upload)
{
    const pl_upload_label *found = NULL;
    PL_EACH_LABEL (label, upload)
        if (pl_str_is(label->name, PL_METRIC_LABEL) && !(found && pl_is_for_pyroscope(upload)))
            found = label;
    return found;
}

static void check_upload(pl_check *check, const pl_upload *upload)
{
    if (!upload->is_labelled || upload->route == PROFLINT_ROUTE_INGEST)
        return;
    const pl_upload_label *label = find_name(upload);
    if (!label || label->value.size == 0) {
        if (pl_flag_label(check, MISSING, upload, label))
            pl_say(check, "the series has no " PL_METRIC_LABEL);
    } else if (!pl_is_for_pyroscope(upload) &&
               !pl_str_equal(label->value, legal_name(label->value, check->scratch)) &&
               pl_flag_label(check, CHARACTER, upload, label)) {
        pl_say(check, PL_METRIC_LABEL " is \"%s\", which is no name of a Prometheus metric",
               pl_excerpt(check->scratch, label->value));
    }
}

static void rename_metric(pl_editor *edit, pl_hit hit)
{
    pl_upload_label *label = pl_edit_label(edit, hit);
    label->value = legal_name(label->value, edit->scratch);
}

/* clang-format off */
const pl_rule pl_rule_upload_metric_name = {
    .id = "upload/metric-name",
    .origin = PROFLINT_CONSUMER,
    .summary = "a series without a usable __name__",
    .explanation =
        "In Push and WriteRaw the label __name__ says what kind of profile a series has, such as "
        "process_cpu or memory. It is what queries ask for, and Pyroscope may subtract the "
        "counters of some names, so none is guessed. Parca makes it part of a query, where it may "
        "have only letters, digits, _ and :, and no digit first.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {
        [MISSING] = {
            .when = "it is missing or empty",
            .severity = PROFLINT_ERROR,
            .effect = "the backend fails the call",
            .fix = PL_BY_HAND("give the series a __name__, such as process_cpu"),
        },
        [CHARACTER] = {
            .when = "it has a character that Parca does not allow",
            .severity = PROFLINT_ERROR,
            .effect = "Parca refuses the request: \"invalid profile type\"",
            .fix = PL_SAFE(rename_metric, "write _ for it"),
        },
    },
};
