#include "base/utf8.h"
#include "model/attribute.h"
#include "rules/inline_values.h"
#include "rules/parca/evidence/stored_attributes.h"

enum {
    RESOURCE_KEY,
    OTHERWISE,
};

static bool is_indexed(const pl_dataset *data, pl_value value)
{
    return value.embedded.count > 0 && pl_parse_any(value.bytes).kind == PL_ANY_STRING_INDEX &&
           pl_resolve_any(data, value).content.size > 0;
}

static void flag_value(pl_check *check, pl_place place, pl_str key)
{
    if (pl_flag(check, OTHERWISE, place))
        pl_say(check, "the value of \"%s\" is a string index", pl_excerpt(check->scratch, key));
}

static void check_pairs(pl_check *check, pl_span pairs, bool is_resource)
{
    const pl_dataset *data = check->data;
    PL_EACH_ITEM (pair, pairs) {
        pl_str key = pl_pair_key(data, pair);
        pl_value value = pl_pair_value(data, pair);
        bool is_read = is_resource || pl_resolve_any(data, value).kind == PL_ANY_STRING;
        if (is_read && key.size > 0 && data->pairs.inline_key[pair].size == 0) {
            if (pl_flag(check, is_resource ? RESOURCE_KEY : OTHERWISE, pl_at(PL_PAIR_KEY, pair)))
                pl_say(check, "the key \"%s\" is a string index", pl_excerpt(check->scratch, key));
        } else if (is_indexed(data, value)) {
            flag_value(check, pl_at(PL_PAIR_VALUE, pair), key);
        }
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (row, data->resources)
        check_pairs(check, data->resources.pairs[row], true);
    PL_EACH_ROW (row, data->scopes)
        check_pairs(check, data->scopes.pairs[row], false);
    if (data->embedded.count == 0)
        return;

    const bool *is_stored = pl_mark_stored_attributes(data, check->scratch);
    PL_EACH_ENTRY (row, data->attributes) {
        pl_str key = pl_attribute_key(data, row);
        if ((is_stored[row] || pl_str_is(key, PL_KEY_BUILD_ID "gnu")) &&
            is_indexed(data, pl_attribute_value(data, row)))
            flag_value(check, pl_at(PL_ATTRIBUTE_VALUE, row), key);
    }
}

/* The value goes along with its key. */
static void write_inline(pl_editor *edit, pl_hit hit)
{
    pl_dataset *data = edit->data;
    uint32_t row = hit.place.row;
    bool is_pair = hit.place.table == PL_PAIRS;
    if (hit.place.column == PL_PAIR_KEY) {
        data->pairs.inline_key[row] = pl_pair_key(data, row);
        data->pairs.key[row] = PL_UNSET;
    }
    pl_value value = is_pair ? pl_pair_value(data, row) : pl_attribute_value(data, row);
    if (is_indexed(data, value))
        pl_set_string_value(edit, pl_at(is_pair ? PL_PAIR_VALUE : PL_ATTRIBUTE_VALUE, row),
                            pl_resolve_any(data, value).content);
}

#define REMEDY "write the string in its place"

/* clang-format off */
const pl_rule pl_rule_parca_indexed_string = {
    .id = "parca/indexed-string",
    .origin = PROFLINT_CONSUMER,
    .summary = "an attribute's key or value that is given as a string index",
    .explanation =
        "From layout 1.10 the keys of resource and scope attributes, and any string value, may be "
        "indices into the string table. The Collector's file and Kafka exporters write them so. "
        "Parca reads only the inline forms.",
    .target = PL_PARCA,
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {
        [RESOURCE_KEY] = {
            .when = "it is the key of a resource's attribute",
            .severity = PROFLINT_ERROR,
            .effect = "Parca refuses the request: \"attribute key is empty\"",
            .fix = PL_SAFE(write_inline, REMEDY),
        },
        [OTHERWISE] = {
            .when = "it is a scope's key, or the value of a label or GNU build id",
            .severity = PROFLINT_WARNING,
            .effect = "Parca stores the samples without that attribute",
            .fix = PL_SAFE(write_inline, REMEDY),
        },
    },
};
