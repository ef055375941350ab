#include "base/utf8.h"
#include "rules/pyroscope/evidence/series.h"

enum {
    LABEL,
    PROFILE_ATTRIBUTE,
    TIMESTAMPS,
    JSON_IDS,
};

/* An indexed string is pyroscope/indexed-attribute's. */
static bool is_dropped(pl_str value)
{
    return !pl_pyroscope_value(value).kind && pl_parse_any(value).kind != PL_ANY_STRING_INDEX;
}

static void flag_label(pl_check *check, pl_place place, pl_str key)
{
    if (pl_flag(check, LABEL, place))
        pl_say(check, "the value of \"%s\" is no %s", pl_excerpt(check->scratch, key),
               pl_pyroscope_converts(check->data) ? "text or integer" : "text");
}

static void check_pairs(pl_check *check, pl_span pairs)
{
    PL_EACH_ITEM (pair, pairs)
        if (is_dropped(check->data->pairs.value[pair]))
            flag_label(check, pl_at_row(PL_PAIRS, pair), pl_pair_key(check->data, pair));
}

static void check_sample(pl_check *check, const pl_dataset *data, uint32_t sample, bool has_hex_ids)
{
    PL_EACH_ITEM (label, data->samples.labels[sample]) {
        uint32_t row = pl_row_of(data->labels.attribute[label]);
        if (!pl_pyroscope_label(data, row).kind && is_dropped(data->attributes.value[row]))
            flag_label(check, pl_at_row(PL_LABELS, label), pl_attribute_key(data, row));
    }
    if (data->samples.timestamps[sample].count > 0 &&
        pl_flag(check, TIMESTAMPS, pl_at(PL_SAMPLE_TIMESTAMPS, sample)))
        pl_say(check, "the sample has timestamps");
    if (has_hex_ids && data->samples.link[sample] != PL_UNSET &&
        pl_flag(check, JSON_IDS, pl_at(PL_SAMPLE_LINK, sample)))
        pl_say(check, "the sample has a link, whose ids OTLP/JSON writes in hex");
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    bool has_hex_ids =
        check->document->text.data && !pl_has_damage(check->document, PL_DAMAGE_JSON_SPELLING);
    pl_walk_envelopes(check, check_pairs);
    PL_EACH_ROW (row, data->header_labels)
        if (pl_flag(check, PROFILE_ATTRIBUTE, pl_at_row(PL_HEADER_LABELS, row)))
            pl_say(
                check, "the profile has the attribute \"%s\"",
                pl_excerpt(check->scratch,
                           pl_attribute_key(data, pl_row_of(data->header_labels.attribute[row]))));
    PL_EACH_ROW (sample, data->samples)
        check_sample(check, data, sample, has_hex_ids);
}

/* clang-format off */
const pl_rule pl_rule_pyroscope_not_stored = {
    .id = "pyroscope/not-stored",
    .origin = PROFLINT_CONSUMER,
    .summary = "something that Pyroscope drops from every profile",
    .explanation =
        "Of a pprof's labels it stores the strings, so Go's bytes goes. Of OTLP's attributes it "
        "stores strings, integers and arrays of one of those, on resources, scopes and samples. "
        "Every stack keeps its weight, so the verdict stays.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {
        [LABEL] = {
            .when = "it is a label or attribute of another type",
            .severity = PROFLINT_NOTE,
            .effect = "Pyroscope drops the label, and sums the samples that are then equal",
        },
        [PROFILE_ATTRIBUTE] = {
            .when = "it is an attribute of an OTLP profile",
            .severity = PROFLINT_NOTE,
            .effect = "Pyroscope drops the attribute",
        },
        [TIMESTAMPS] = {
            .when = "it is a sample's timestamps",
            .severity = PROFLINT_NOTE,
            .effect = "Pyroscope files the sample under its profile's time",
        },
        [JSON_IDS] = {
            .when = "it is a link in OTLP/JSON",
            .severity = PROFLINT_NOTE,
            .effect = "Pyroscope reads the ids as base64, so the sample matches no span",
            .fix = PL_BY_HAND("send protobuf, which proflint convert --to otlp writes"),
        },
    },
};
