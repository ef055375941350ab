#include "rules/requests.h"
#include "rules/text_set.h"

enum {
    EQUAL,
    DIFFERENT,
    OF_IDENTITY,
    OVERWRITTEN,
};

static void check_overwritten(pl_check *check, const pl_upload *upload)
{
    pl_text_set names = {.arena = check->scratch};
    pl_str *values = PL_NEW(check->scratch, pl_str, upload->labels.count + 1);
    PL_EACH_LABEL (label, upload) {
        pl_str *earlier = &values[pl_number_text(&names, label->name)];
        if (earlier->size > 0 && !pl_str_equal(*earlier, label->value) &&
            pl_flag_label(check, OVERWRITTEN, upload, label))
            pl_say(check, "\"%s\" has two values", pl_excerpt(check->scratch, label->name));
        *earlier = label->value;
    }
}

static unsigned judge(const pl_filed_label *first, const pl_filed_label *label)
{
    if (pl_str_equal(first->value, label->value))
        return EQUAL;
    bool is_identity =
        pl_str_is(label->name, PL_METRIC_LABEL) || pl_str_is(label->name, PL_SERVICE_LABEL);
    return is_identity ? OF_IDENTITY : DIFFERENT;
}

static void check_upload(pl_check *check, const pl_upload *upload)
{
    if (upload->route == PROFLINT_ROUTE_INGEST)
        check_overwritten(check, upload);
    pl_filed_labels labels = pl_file_labels(upload, check->scratch);
    pl_text_set names = {.arena = check->scratch};
    const pl_filed_label **firsts =
        pl_alloc_zeroed(check->scratch, labels.count + 1, sizeof *firsts);
    for (size_t i = 0; i < labels.count; i++) {
        const pl_filed_label *label = &labels.items[i];
        const pl_filed_label **first = &firsts[pl_number_text(&names, label->name)];
        /* Parca takes the last __name__, and does not mind. */
        if (label->name.size == 0 ||
            (!pl_is_for_pyroscope(upload) && pl_str_is(label->name, PL_METRIC_LABEL)))
            continue;
        if (!*first)
            *first = label;
        else if (pl_flag_label(check, judge(*first, label), upload, label->source))
            pl_say(check, "\"%s\" is %s", pl_excerpt(check->scratch, label->name),
                   (*first)->source ? "there twice" : "a label that Pyroscope sets itself");
    }
}

static void rename_label(pl_editor *edit, pl_hit hit)
{
    pl_upload_label *label = pl_edit_label(edit, hit);
    pl_buffer name = {.arena = edit->scratch};
    pl_append_text(&name, "exported_");
    pl_append(&name, label->name);
    label->name = pl_buffer_bytes(&name);
}

/* clang-format off */
const pl_rule pl_rule_upload_duplicate_label = {
    .id = "upload/duplicate-label",
    .origin = PROFLINT_CONSUMER,
    .summary = "an upload with two labels of one name",
    .explanation =
        "A series has each name once, and at /ingest pyroscope_spy is taken already. Where the "
        "values differ the fix keeps both: the later label becomes exported_NAME, as in Prometheus. "
        "That would be a guess for __name__ and service_name, which say what the profile is.",
    .stage = PL_STAGE_INPUT,
    .check_upload = check_upload,
    .cases = {
        [EQUAL] = {
            .when = "they are equal",
            .severity = PROFLINT_ERROR,
            .effect = "the backend fails the call: \"duplicate label name\"",
            .fix = PL_SAFE(pl_drop_label, "drop the later one"),
        },
        [DIFFERENT] = {
            .when = "they differ",
            .severity = PROFLINT_ERROR,
            .effect = "the backend fails the call: \"duplicate label name\"",
            .fix = PL_SAFE(rename_label, "rename the later one"),
        },
        [OF_IDENTITY] = {
            .when = "they differ, and are __name__ or service_name",
            .severity = PROFLINT_ERROR,
            .effect = "the backend fails the call: \"duplicate label name\"",
            .fix = PL_BY_HAND("send only the one that is meant"),
        },
        [OVERWRITTEN] = {
            .when = "they differ, in the name of /ingest",
            .severity = PROFLINT_WARNING,
            .effect = "Pyroscope keeps only the last of the values",
            .fix = PL_BY_HAND("send only the one that is meant"),
        },
    },
};
