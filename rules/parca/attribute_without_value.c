#include "base/utf8.h"
#include "model/attribute.h"
#include "rules/inline_values.h"

enum {
    KEYED,
    BLANK,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (resource, data->resources)
        PL_EACH_ITEM (pair, data->resources.pairs[resource])
            if (pl_parse_any(data->pairs.value[pair]).kind == PL_ANY_NOTHING &&
                pl_flag(check, KEYED, pl_at(PL_PAIR_VALUE, pair)))
                pl_say(check, "the resource's attribute \"%s\" has no value",
                       pl_excerpt(check->scratch, pl_pair_key(data, pair)));

    PL_EACH_ENTRY (row, data->attributes) {
        if (pl_parse_any(data->attributes.value[row]).kind != PL_ANY_NOTHING)
            continue;
        if (pl_is_blank_row(data, PL_ATTRIBUTES, row)) {
            if (pl_flag_hint(check, BLANK, pl_at_row(PL_ATTRIBUTES, row), PL_UNSET))
                pl_say(check, "the attribute has neither a key nor a value");
        } else if (pl_flag(check, KEYED, pl_at(PL_ATTRIBUTE_VALUE, row))) {
            pl_say(check, "the attribute \"%s\" has no value",
                   pl_quote(check, data->attributes.key[row]));
        }
    }
}

static void give_empty_string(pl_editor *edit, pl_hit hit)
{
    pl_set_string_value(edit, hit.place, (pl_str){0});
}

#define EFFECT "Parca refuses the request: \"attribute value is nil\""

/* clang-format off */
const pl_rule pl_rule_parca_attribute_without_value = {
    .id = "parca/attribute-without-value",
    .origin = PROFLINT_CONSUMER,
    .summary = "an attribute whose value is of no kind",
    .explanation =
        "OTLP allows an empty value. Parca refuses it on a resource, and anywhere in the attribute "
        "table after entry 0, even if nothing uses it. It makes no label of an empty string.",
    .target = PL_PARCA,
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_ATTRIBUTES),
    .check_dataset = check_dataset,
    .cases = {
        [KEYED] = {
            .when = "it has a key",
            .severity = PROFLINT_ERROR,
            .effect = EFFECT,
            .fix = PL_SAFE(give_empty_string, "give it the empty string"),
        },
        [BLANK] = {
            .when = "it is a second blank entry",
            .severity = PROFLINT_ERROR,
            .effect = EFFECT,
            .fix = PL_SAFE(pl_fix_by_merging, "remove it, and refer to entry 0"),
        },
    },
};
