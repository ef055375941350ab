#include "base/utf8.h"
#include "rules/pyroscope/evidence/series.h"

enum {
    REFUSED,
    HIDDEN,
};

typedef struct renaming {
    pl_str old;
    uint32_t number; /* that it gets as a suffix; 0 for the prefix */
} renaming;

static bool says_the_same(pl_any a, pl_any b)
{
    return a.kind == b.kind &&
           (a.kind == PL_ANY_INT ? a.number == b.number : pl_str_equal(a.content, b.content));
}

static void check_label(pl_check *check, const pl_series_label *label)
{
    /* In OTLP a key that one list has twice is label/duplicate-key's error. */
    bool is_repeat = label->rival == PL_SIBLING_LABEL;
    if (label->rival == PL_NO_RIVAL || says_the_same(label->value, label->rival_value) ||
        (is_repeat && pl_pyroscope_converts(check->data)))
        return;

    bool is_refused = label->rival == PL_OWN_LABEL && label->place.table == PL_PAIRS &&
                      !pl_str_is(label->key, "__name__");
    renaming *change = PL_NEW(check->scratch, renaming, 1);
    *change = (renaming){label->key, is_repeat ? label->namesakes + 2 : 0};
    if (pl_flag_hint(check, is_refused ? REFUSED : HIDDEN, label->key_place, (uintptr_t)change))
        pl_say(check, "\"%s\" is also %s", pl_excerpt(check->scratch, label->key),
               label->rival == PL_OWN_LABEL ? "a label that Pyroscope sets itself"
               : is_repeat                  ? "an earlier label of the sample, with another value"
               : pl_has_uploaded_labels(check)
                   ? "a label of the upload, with another value"
                   : "an attribute of the resource or scope, with another value");
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    pl_walk_series(check, check_label);
}

static void rename_label(pl_editor *edit, pl_hit hit)
{
    const renaming *change = pl_hinted_object(hit);
    pl_buffer name = {.arena = edit->scratch};
    pl_append_text(&name, change->number ? "" : "exported_");
    pl_append(&name, change->old);
    if (change->number)
        pl_append_format(&name, "_%" PRIu32, change->number);
    pl_set_text(edit, hit.place, pl_buffer_bytes(&name));
    if (hit.place.table == PL_PAIRS)
        edit->data->pairs.key[hit.place.row] = PL_UNSET;
}

/* clang-format off */
const pl_rule pl_rule_pyroscope_label_clash = {
    .id = "pyroscope/label-clash",
    .origin = PROFLINT_CONSUMER,
    .summary = "a label whose name is taken in Pyroscope's series",
    .explanation =
        "A series has each name once. Pyroscope sets __name__, __delta__, service_name and "
        "pyroscope_spy or __otel__ itself; then come the resource, the scope and the sample. The "
        "fix keeps both values: the later label becomes exported_NAME, as in Prometheus, or NAME_2 "
        "if both are one sample's.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_LIMITS,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {
        [REFUSED] = {
            .when = "a resource or scope has one of Pyroscope's own",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the request: \"duplicate label name\"",
            .fix = PL_SAFE(rename_label, "rename the label"),
        },
        [HIDDEN] = {
            .when = "otherwise",
            .severity = PROFLINT_WARNING,
            .effect = "Pyroscope keeps only one of the values",
            .fix = PL_SAFE(rename_label, "rename the label"),
        },
    },
};
