#include "base/utf8.h"
#include "model/attribute.h"
#include "repair/edit.h"

enum {
    SAME,
    DIFFERENT,
    NESTED,
};

static void find_nested(void *found, pl_str pairs)
{
    for (pl_wire_field item; pl_take_field(&pairs, &item);) {
        bool has_text = false;
        bool has_index = false;
        pl_str pair = item.type == PL_WIRE_BYTES ? pl_field_bytes(&item) : (pl_str){0};
        for (pl_wire_field field; pl_take_field(&pair, &field);) {
            has_text |= field.number == PL_PAIR_FIELD_KEY && field.value != 0;
            has_index |= field.number == PL_PAIR_FIELD_KEY_INDEX && field.value != 0;
        }
        *(bool *)found |= has_text && has_index;
    }
}

static void check_nested(pl_check *check, pl_place place, pl_value value)
{
    bool is_found = false;
    if (value.embedded.count > 0)
        pl_walk_any(value.bytes, &(pl_any_visitor){.pairs = find_nested, .context = &is_found},
                    NULL);
    if (is_found && pl_flag(check, NESTED, place))
        pl_say(check, "a pair inside the value has its key both inline and as a string index");
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (!pl_has(data, PL_PAIR_KEY))
        return;
    const pl_pairs *pairs = &data->pairs;
    PL_EACH_ROW (row, *pairs) {
        check_nested(check, pl_at(PL_PAIR_VALUE, row), pl_pair_value(data, row));
        if (pairs->inline_key[row].size == 0 || pl_row_of(pairs->key[row]) == PL_UNSET)
            continue;
        pl_str indexed = pl_text(data, pairs->key[row]);
        bool agrees = indexed.size == 0 || pl_str_equal(indexed, pairs->inline_key[row]);
        if (pl_flag(check, agrees ? SAME : DIFFERENT, pl_at(PL_PAIR_KEY, row)))
            pl_say(check, "the key is \"%s\" inline, and \"%s\" by its string index",
                   pl_excerpt(check->scratch, pairs->inline_key[row]),
                   pl_quote(check, pairs->key[row]));
    }
    for (uint32_t row = 1; data->embedded.count > 0 && row < data->attributes.count; row++)
        check_nested(check, pl_at(PL_ATTRIBUTE_VALUE, row), pl_attribute_value(data, row));
}

/* clang-format off */
const pl_rule pl_rule_otlp_key_set_twice = {
    .id = "otlp/key-set-twice",
    .origin = PROFLINT_SPEC,
    .summary = "a key that is given both inline and as a string index",
    .explanation =
        "From layout 1.10 an attribute of a resource or scope may name its key either way, but "
        "not both. Every reader knows the inline key, so that is the one to keep.",
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {
        [SAME] = {
            .when = "the two agree",
            .severity = PROFLINT_ERROR,
            .effect = "a reader that checks the requirement refuses the payload",
            .fix = PL_SAFE(pl_fix_by_unsetting, "keep the inline key"),
        },
        [DIFFERENT] = {
            .when = "they differ",
            .severity = PROFLINT_ERROR,
            .effect = "readers disagree on the key",
            .fix = PL_LOSSY(pl_fix_by_unsetting, "keep the inline key"),
        },
        [NESTED] = {
            .when = "the pair is inside a value",
            .severity = PROFLINT_ERROR,
            .effect = "readers disagree on the key",
            .fix = PL_BY_HAND("have the producer set one of the two"),
        },
    },
};
