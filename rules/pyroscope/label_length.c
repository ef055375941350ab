#include "base/utf8.h"
#include "rules/inline_values.h"
#include "rules/pyroscope/evidence/series.h"
#include "rules/pyroscope/evidence/shorten.h"

enum {
    NAME,
    VALUE,
};

/* Pyroscope passes over a label that has a rival. One that repeats it is cut alike. */
static void check_label(pl_check *check, const pl_series_label *label)
{
    uint64_t longest_name = pl_pyroscope_limit(check, "label-name-bytes");
    uint64_t longest_value = pl_pyroscope_limit(check, "label-value-bytes");
    if (label->rival != PL_NO_RIVAL &&
        !pl_str_equal(label->value.content, label->rival_value.content))
        return;
    if (label->key.size > longest_name && pl_flag_hint(check, NAME, label->key_place, longest_name))
        pl_say(check, "the name \"%s\" has %zu bytes, and pyroscope.label-name-bytes is %" PRIu64,
               pl_excerpt(check->scratch, label->key), label->key.size, longest_name);
    if (label->value.content.size > longest_value &&
        pl_flag_hint(check, VALUE, label->value_place, longest_value))
        pl_say(check,
               "the value of \"%s\" has %zu bytes, and pyroscope.label-value-bytes is %" PRIu64,
               pl_excerpt(check->scratch, label->key), label->value.content.size, longest_value);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    pl_walk_series(check, check_label);
}

static void shorten_name(pl_editor *edit, pl_hit hit)
{
    pl_str name = hit.place.table == PL_PAIRS ? edit->data->pairs.inline_key[hit.place.row]
                                              : pl_attribute_key(edit->data, hit.place.row);
    if (name.size <= hit.hint)
        return;
    pl_set_text(edit, hit.place, pl_shorten(name, hit.hint, edit->scratch));
    if (hit.place.table == PL_PAIRS)
        edit->data->pairs.key[hit.place.row] = PL_UNSET;
}

static void shorten_value(pl_editor *edit, pl_hit hit)
{
    pl_any value = hit.place.table == PL_PAIRS
                       ? pl_pyroscope_value(edit->data->pairs.value[hit.place.row])
                       : pl_pyroscope_label(edit->data, hit.place.row);
    if (value.content.size <= hit.hint)
        return;
    pl_str text = pl_shorten(value.content, hit.hint, edit->scratch);
    if (hit.place.column == PL_ATTRIBUTE_TEXT)
        pl_set_text(edit, hit.place, text);
    else
        pl_set_string_value(edit, hit.place, text);
}

/* clang-format off */
const pl_rule pl_rule_pyroscope_label_length = {
    .id = "pyroscope/label-length",
    .origin = PROFLINT_CONSUMER,
    .summary = "a label longer than Pyroscope takes",
    .explanation =
        "A name may have pyroscope.label-name-bytes, 1,024, and a value "
        "pyroscope.label-value-bytes, 2,048. The fix puts a checksum in place of the middle, so "
        "labels that differed still do, no weight moves and none counts against --max-loss.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_LIMITS,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {
        [NAME] = {
            .when = "its name is",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload",
            .fix = PL_LOSSY(shorten_name, "cut out the middle of the name"),
        },
        [VALUE] = {
            .when = "its value is",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the upload",
            .fix = PL_LOSSY(shorten_value, "cut out the middle of the value"),
        },
    },
};
