/* The half of transform/tags.h that knows the target's dialect. */
#include "transform/any.h"
#include "transform/tags.h"

#define UNITS "attribute units"

/* ---- Repeated keys ---- */

/* The tags with these numbers, which have one key, as one. An array has but one unit. */
static pl_tag *array_of(pl_draft *out, const uint32_t *numbers, size_t count)
{
    uint32_t repeat = pl_number(&out->repeats, pl_key_of(numbers, count * sizeof *numbers));
    if (repeat <= out->arrays.count)
        return out->arrays.items[repeat - 1];

    const pl_tag *measured = NULL;
    pl_buffer *bytes = pl_fresh_bytes(out);
    size_t start = pl_open_length(bytes, PL_ANY_ARRAY);
    for (size_t i = 0; i < count; i++) {
        const pl_tag *tag = out->tags.items[numbers[i] - 1];
        size_t item = pl_open_length(bytes, PL_ANY_ITEM);
        pl_append_tag_value(bytes, out, tag);
        pl_close_length(bytes, item);
        if (tag->is_string && tag->unit == 0)
            continue;
        measured = measured ? measured : tag;
        pl_omit(out->omissions, UNITS, tag->unit != measured->unit);
    }
    pl_close_length(bytes, start);

    pl_word key = out->tags.items[numbers[0] - 1]->key;
    pl_tag *array = pl_value_tag(out, key, pl_buffer_bytes(bytes), measured ? measured->unit : 0);
    PL_PUSH(out->arena, out->arrays) = array;
    return array;
}

/* Leaves each key in the list once, where it first came. */
static void gather_repeats(pl_draft *out)
{
    pl_tag **list = out->list.items;
    uint32_t count = (uint32_t)out->list.count;
    if (count < 2)
        return;

    /* The first `count` numbers chain each position to the next of its key, or hold 0. */
    out->pass++;
    out->numbers.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        pl_word_state *key = pl_state_of(out, list[i]->key);
        PL_PUSH(out->arena, out->numbers) = 0;
        if (key->pass == out->pass)
            out->numbers.items[key->position] = i;
        key->pass = out->pass;
        key->position = i;
    }

    out->list.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        pl_tag *tag = list[i];
        if (tag && out->numbers.items[i] != 0) {
            out->numbers.count = count;
            uint32_t at = i;
            do {
                PL_PUSH(out->arena, out->numbers) = list[at]->number;
                list[at] = NULL;
            } while ((at = out->numbers.items[at]) != 0);
            tag = array_of(out, out->numbers.items + count, out->numbers.count - count);
        }
        if (tag)
            list[out->list.count++] = tag;
    }
}

/* ---- Attributes ---- */

static pl_str value_cell(pl_draft *out, const pl_tag *tag)
{
    pl_append_tag_value(pl_fresh_bytes(out), out, tag);
    return pl_word_text(out, pl_word_of(out, pl_buffer_bytes(&out->bytes)));
}

/* The first tag of a key that has a unit decides it for all. */
static void settle_unit(pl_draft *out, const pl_tag *tag)
{
    pl_word_state *key = pl_state_of(out, tag->key);
    if (tag->is_string && tag->unit == 0)
        return;
    if (key->has_unit_settled) {
        pl_omit(out->omissions, UNITS, tag->unit != key->unit);
        return;
    }
    if (tag->unit == 0)
        return;
    key->has_unit_settled = true;
    key->unit = tag->unit;
    uint32_t row = pl_add_row(out, PL_KEY_UNITS);
    out->data->key_units.key[row] = pl_string_of(out, tag->key);
    out->data->key_units.unit[row] = pl_string_of(out, tag->unit);
}

static void add_attribute(pl_draft *out, const pl_tag *tag)
{
    pl_attributes *attributes = &out->data->attributes;
    uint32_t row = pl_add_row(out, PL_ATTRIBUTES);
    attributes->value[row] = value_cell(out, tag);
    if (pl_has(out->data, PL_ATTRIBUTE_KEY))
        attributes->key[row] = pl_string_of(out, tag->key);
    else
        attributes->inline_key[row] = pl_word_text(out, tag->key);
    if (pl_has(out->data, PL_ATTRIBUTE_UNIT))
        attributes->unit[row] = pl_string_of(out, tag->unit);
    else
        settle_unit(out, tag);
}

/* ---- Labels, which hold a string or an integer ---- */

static uint32_t add_label(pl_draft *out, const pl_tag *tag)
{
    uint32_t row = pl_add_row(out, PL_ATTRIBUTES);
    out->data->attributes.key[row] = pl_string_of(out, tag->key);
    return row;
}

/* pprof drops a label whose string is string 0. */
static void add_text_label(pl_draft *out, const pl_tag *tag, pl_word text)
{
    uint32_t row = add_label(out, tag);
    bool is_kept_blank = text == 0 && !pl_state_of(out, tag->key)->is_bare_key;
    out->data->attributes.text[row] =
        is_kept_blank ? pl_second_blank(out) : pl_string_of(out, text);
}

/* It also drops a 0 without a unit, so that gets the unit which pprof assumes for its key. */
static void add_number_label(pl_draft *out, const pl_tag *tag, uint64_t number)
{
    pl_word unit = tag->unit;
    if (number == 0 && unit == 0) {
        static const char *const sizes[] = {"request", "alignment", NULL};
        bool is_size = pl_str_is_one_of(pl_word_text(out, tag->key), sizes);
        unit = is_size ? pl_word_of(out, pl_str_of("bytes")) : tag->key;
    }
    uint32_t row = add_label(out, tag);
    out->data->attributes.number[row] = (int64_t)number;
    out->data->attributes.unit[row] =
        number || unit ? pl_string_of(out, unit) : pl_second_blank(out);
}

static bool is_repeated_label(pl_any any)
{
    if (any.kind != PL_ANY_ARRAY || any.content.size == 0)
        return false;
    for (pl_str item; pl_take_item(&any.content, &item);) {
        pl_any_kind kind = pl_parse_any(item).kind;
        if (kind != PL_ANY_STRING && kind != PL_ANY_INT)
            return false;
    }
    return true;
}

/* Returns whether the label holds the tag's unit. */
static bool add_one_label(pl_draft *out, const pl_tag *tag, pl_any any)
{
    if (any.kind == PL_ANY_INT) {
        add_number_label(out, tag, any.number);
        return true;
    }
    pl_append_rendered(pl_fresh_bytes(out), any);
    add_text_label(out, tag, pl_word_of(out, pl_buffer_bytes(&out->bytes)));
    return false;
}

static void add_labels(pl_draft *out, const pl_tag *tag)
{
    pl_any any = pl_tag_value(out, tag);
    bool has_unit = false;
    if (tag->is_string)
        add_text_label(out, tag, tag->value);
    else if (!is_repeated_label(any))
        has_unit = add_one_label(out, tag, any);
    else
        for (pl_str item; pl_take_item(&any.content, &item);)
            has_unit |= add_one_label(out, tag, pl_parse_any(item));
    pl_omit(out->omissions, UNITS, tag->unit != 0 && !has_unit);
}

/* ---- Lists ---- */

pl_span pl_write_labels(pl_draft *out, pl_column column)
{
    pl_dataset *data = out->data;
    bool has_any_values = pl_has(data, PL_ATTRIBUTE_VALUE);
    if (has_any_values)
        gather_repeats(out);

    pl_table table = pl_columns[column].table;
    uint32_t start = pl_row_count(data, table);
    for (size_t i = 0; i < out->list.count; i++) {
        pl_tag *tag = out->list.items[i];
        if (tag->rows.count == 0) {
            uint32_t first = data->attributes.count;
            if (has_any_values)
                add_attribute(out, tag);
            else
                add_labels(out, tag);
            tag->rows = pl_rows_since(out, PL_ATTRIBUTES, first);
        }
        uint32_t label = pl_extend_table(out->data, table, tag->rows.count).start;
        PL_EACH_ITEM (attribute, tag->rows)
            pl_refs(data, column)[label++] = attribute;
    }
    return pl_rows_since(out, table, start);
}

pl_span pl_write_pairs(pl_draft *out)
{
    gather_repeats(out);
    pl_span pairs = pl_extend_table(out->data, PL_PAIRS, out->list.count);
    PL_EACH_ITEM (pair, pairs) {
        const pl_tag *tag = out->list.items[pair - pairs.start];
        out->data->pairs.inline_key[pair] = pl_word_text(out, tag->key);
        out->data->pairs.value[pair] = value_cell(out, tag);
    }
    return pairs;
}
