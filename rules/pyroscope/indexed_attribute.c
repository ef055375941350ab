#include "base/utf8.h"
#include "rules/inline_values.h"
#include "rules/pyroscope/evidence/series.h"

enum {
    KEY,
    VALUE,
};

static pl_str indexed_text(const pl_dataset *data, pl_value value)
{
    return pl_parse_any(value.bytes).kind == PL_ANY_STRING_INDEX
               ? pl_resolve_any(data, value).content
               : (pl_str){0};
}

static pl_value value_at(const pl_dataset *data, pl_place place)
{
    return place.table == PL_PAIRS ? pl_pair_value(data, place.row)
                                   : pl_attribute_value(data, place.row);
}

static void check_value(pl_check *check, pl_place place, pl_str key)
{
    if (indexed_text(check->data, value_at(check->data, place)).size > 0 &&
        pl_flag(check, VALUE, place))
        pl_say(check, "the value of \"%s\" is an index into the string table",
               pl_excerpt(check->scratch, key));
}

static void check_pairs(pl_check *check, pl_span pairs)
{
    const pl_dataset *data = check->data;
    PL_EACH_ITEM (pair, pairs) {
        pl_str key = pl_pair_key(data, pair);
        check_value(check, pl_at(PL_PAIR_VALUE, pair), key);
        if (data->pairs.inline_key[pair].size == 0 && key.size > 0 &&
            pl_pyroscope_value(data->pairs.value[pair]).kind &&
            pl_flag(check, KEY, pl_at(PL_PAIR_KEY, pair)))
            pl_say(check, "the key \"%s\" is an index into the string table",
                   pl_excerpt(check->scratch, key));
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    pl_walk_envelopes(check, check_pairs);
    bool *is_seen = PL_NEW(check->scratch, bool, data->attributes.count);
    for (uint32_t sample = 0; data->embedded.count > 0 && sample < data->samples.count; sample++) {
        PL_EACH_ITEM (label, data->samples.labels[sample]) {
            uint32_t row = pl_row_of(data->labels.attribute[label]);
            if (!is_seen[row])
                check_value(check, pl_at(PL_ATTRIBUTE_VALUE, row), pl_attribute_key(data, row));
            is_seen[row] = true;
        }
    }
}

static void write_key(pl_editor *edit, pl_hit hit)
{
    pl_str key = pl_pair_key(edit->data, hit.place.row);
    edit->data->pairs.inline_key[hit.place.row] = key;
    edit->data->pairs.key[hit.place.row] = PL_UNSET;
}

static void write_value(pl_editor *edit, pl_hit hit)
{
    pl_set_string_value(edit, hit.place, indexed_text(edit->data, value_at(edit->data, hit.place)));
    if (hit.place.table == PL_PAIRS)
        write_key(edit, hit);
}

/* clang-format off */
const pl_rule pl_rule_pyroscope_indexed_attribute = {
    .id = "pyroscope/indexed-attribute",
    .origin = PROFLINT_CONSUMER,
    .summary = "an attribute in the string table, where Pyroscope does not look",
    .explanation =
        "From layout 1.10 a value, and the key of a resource's or scope's attribute, may be an "
        "index into the string table. Pyroscope reads only the inline forms.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {
        [KEY] = {
            .when = "only its key is",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the request: \"invalid label name\"",
            .fix = PL_SAFE(write_key, "write the key inline"),
        },
        [VALUE] = {
            .when = "its value is",
            .severity = PROFLINT_WARNING,
            .effect = "Pyroscope drops the attribute; without service.name it files the profile "
                      "under unknown_service",
            .fix = PL_SAFE(write_value, "write the attribute inline"),
        },
    },
};
