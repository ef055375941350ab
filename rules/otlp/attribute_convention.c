#include "base/utf8.h"
#include "model/attribute.h"
#include "rules/units.h"
#include "validate/check.h"

enum {
    UNIT,
    MISPLACED,
    FRAME_TYPE,
    NOT_PLAIN,
};

static bool is_plain(pl_any any, bool is_item)
{
    if (any.kind != PL_ANY_ARRAY)
        return any.kind >= PL_ANY_STRING && any.kind <= PL_ANY_DOUBLE;
    for (pl_wire_field item; !is_item && pl_take_field(&any.content, &item);)
        if (item.type == PL_WIRE_BYTES && !is_plain(pl_parse_any(pl_field_bytes(&item)), true))
            return false;
    return !is_item;
}

static void check_unit(pl_check *check, pl_place place)
{
    static const char *const ucum[] = {"By", "ns", "us", "ms", "s", NULL};
    pl_ref unit = pl_refs(check->data, place.column)[place.row];
    pl_str text = pl_text(check->data, unit);
    if (pl_usual_unit(text) && !pl_str_is_one_of(text, ucum) && pl_flag(check, UNIT, place))
        pl_say(check, "the attribute's unit \"%s\" is not UCUM", pl_quote(check, unit));
}

static void check_key(pl_check *check, pl_place place, pl_str key)
{
    if (pl_str_starts_with(key, "pprof.scope.") && pl_flag(check, MISPLACED, place))
        pl_say(check, "\"%s\" belongs on a scope", pl_excerpt(check->scratch, key));
}

static void check_attribute(pl_check *check, const pl_dataset *data, uint32_t row)
{
    static const char *const frame_types[] = {"beam",   "cpython", "dotnet", "go",   "jvm",
                                              "kernel", "luajit",  "native", "perl", "php",
                                              "ruby",   "rust",    "v8js",   NULL};
    pl_str key = pl_attribute_key(data, row);
    pl_any any = pl_resolve_any(data, pl_attribute_value(data, row));
    pl_place place = pl_at(PL_ATTRIBUTE_VALUE, row);
    check_key(check, pl_at_row(PL_ATTRIBUTES, row), key);
    check_unit(check, pl_at(PL_ATTRIBUTE_UNIT, row));
    if (pl_str_is(key, PL_KEY_FRAME_TYPE) && !pl_str_is_one_of(any.content, frame_types) &&
        pl_flag(check, FRAME_TYPE, place))
        pl_say(check, "the frame type is none of the well-known ones");
    if (pl_follows(data, PL_PLAIN_VALUES) && key.size > 0 && !is_plain(any, false) &&
        pl_flag(check, NOT_PLAIN, place))
        pl_say(check, "the value is no string, boolean, number or array of those");
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ENTRY (row, data->attributes)
        check_attribute(check, data, row);
    PL_EACH_ROW (row, data->key_units)
        check_unit(check, pl_at(PL_KEY_UNIT_UNIT, row));
    PL_EACH_ROW (resource, data->resources)
        PL_EACH_ITEM (pair, data->resources.pairs[resource])
            check_key(check, pl_at_row(PL_PAIRS, pair), pl_pair_key(data, pair));
}

/* clang-format off */
const pl_rule pl_rule_otlp_attribute_convention = {
    .id = "otlp/attribute-convention",
    .origin = PROFLINT_SPEC,
    .summary = "an attribute that departs from the semantic conventions",
    .explanation =
        "These are recommendations, or rules that no known reader enforces. Of units, only the "
        "common ones are recognised, so one that passes need not be UCUM. A frame type of a "
        "producer's own is right where no well-known one fits.",
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_ATTRIBUTES),
    .check_dataset = check_dataset,
    .cases = {
        [UNIT] = {
            .when = "its unit is spelt out, where UCUM has By or ns",
            .severity = PROFLINT_NOTE,
            .effect = "a reader that goes by UCUM does not scale it",
        },
        [MISPLACED] = {
            .when = "a pprof.scope attribute is not on a scope",
            .severity = PROFLINT_NOTE,
            .effect = "a conversion to pprof does not find it",
        },
        [FRAME_TYPE] = {
            .when = "profile.frame.type has a value that is not well known",
            .severity = PROFLINT_NOTE,
            .effect = "backends treat the frame as of no known language",
        },
        [NOT_PLAIN] = {
            .when = "in layout 1.8, its value is empty, bytes or nested",
            .severity = PROFLINT_NOTE,
            .effect = "backends of that layout drop the value",
        },
    },
};
