/* The part of transform/copy.h that makes words and tags. */
#include "transform/any.h"
#include "transform/copy.h"
#include "transform/omit.h"

pl_word pl_copy_word(pl_copier *copier, pl_ref string)
{
    if (pl_is_blank(copier->from, string))
        return 0;
    uint64_t key = pl_copy_key(PL_STRINGS, string);
    pl_word word = pl_map_get(&copier->copies, key);
    return word ? word
                : pl_map_add(&copier->copies, key,
                             pl_word_of(copier->out, pl_text(copier->from, string)));
}

static pl_tag *tag_of_value(pl_draft *out, const pl_dataset *from, pl_word key, pl_value value,
                            pl_word unit)
{
    out->inlined.size = 0;
    pl_append_value(&out->inlined, from, value, true);
    uint64_t unknown = pl_append_canonical(pl_fresh_bytes(out), pl_buffer_bytes(&out->inlined));
    pl_omit(out->omissions, PL_OMITTED_UNKNOWN, unknown);

    pl_any any = pl_parse_any(pl_buffer_bytes(&out->bytes));
    if (any.kind == PL_ANY_STRING)
        return pl_string_tag(out, key, pl_word_of(out, any.content), unit);
    return pl_value_tag(out, key, pl_buffer_bytes(&out->bytes), unit);
}

/* As pprof reads a label, except that a key alone is an empty string. */
static pl_tag *tag_of_label(pl_copier *copier, pl_ref key, pl_ref text, int64_t number, pl_ref unit)
{
    pl_word name = pl_copy_word(copier, key);
    if (text != PL_UNSET || (number == 0 && unit == PL_UNSET))
        return pl_string_tag(copier->out, name, pl_copy_word(copier, text), 0);
    return pl_number_tag(copier->out, name, PL_ANY_INT, (uint64_t)number,
                         pl_copy_word(copier, unit));
}

static pl_tag *tag_of_attribute(pl_copier *copier, uint32_t row)
{
    const pl_dataset *from = copier->from;
    pl_str inline_key = from->attributes.inline_key[row];
    pl_word key = inline_key.size > 0 ? pl_word_of(copier->out, inline_key)
                                      : pl_copy_word(copier, from->attributes.key[row]);
    uint32_t unit_key = pl_find_number(&copier->source->unit_keys, inline_key);
    pl_word unit = pl_copy_word(copier, unit_key ? copier->source->units.items[unit_key - 1]
                                                 : from->attributes.unit[row]);

    /* One long string may be the value of many attributes. */
    pl_value value = pl_attribute_value(from, row);
    if (value.embedded.count == 1 && value.bytes.size <= 1 + PL_LONGEST_VARINT) {
        pl_str rest = value.bytes;
        pl_wire_field field;
        if (pl_take_field(&rest, &field) && field.number == PL_ANY_STRING_INDEX && rest.size == 0)
            return pl_string_tag(copier->out, key,
                                 pl_copy_word(copier, from->embedded.text[value.embedded.start]),
                                 unit);
    }
    return tag_of_value(copier->out, from, key, value, unit);
}

static pl_tag *copy_attribute(pl_copier *copier, uint32_t row)
{
    const pl_attributes *attributes = &copier->from->attributes;
    if (!pl_has(copier->from, PL_ATTRIBUTE_VALUE))
        return tag_of_label(copier, attributes->key[row], attributes->text[row],
                            attributes->number[row], attributes->unit[row]);
    uint64_t key = pl_copy_key(PL_ATTRIBUTES, row);
    uint32_t number = pl_map_get(&copier->copies, key);
    if (number == 0)
        number = pl_map_add(&copier->copies, key, tag_of_attribute(copier, row)->number);
    return copier->out->tags.items[number - 1];
}

void pl_read_labels(pl_copier *copier, pl_column column, pl_span labels)
{
    const pl_ref *attributes = pl_refs(copier->from, column);
    copier->out->list.count = 0;
    PL_EACH_ITEM (label, labels)
        if (attributes[label] != PL_UNSET)
            pl_list_tag(copier->out, copy_attribute(copier, attributes[label]));
}

void pl_read_sample_labels(pl_copier *copier, uint32_t sample)
{
    pl_draft *out = copier->out;
    const pl_dataset *from = copier->from;
    pl_read_labels(copier, PL_LABEL_ATTRIBUTE, from->samples.labels[sample]);
    pl_omit(out->omissions, "stack trace ids",
            !pl_is_blank(from, from->samples.stack_name[sample]));

    /* A producer may write the same label both ways. */
    out->pass++;
    for (size_t i = 0; i < out->list.count; i++)
        out->list.items[i]->pass = out->pass;
    const pl_old_labels *old = &from->old_labels;
    PL_EACH_ITEM (row, from->samples.old_labels[sample]) {
        pl_tag *tag =
            tag_of_label(copier, old->key[row], old->text[row], old->number[row], old->unit[row]);
        if (tag->pass != out->pass)
            pl_list_tag(out, tag);
    }
}

void pl_list_pairs(pl_draft *out, const pl_dataset *from, pl_span pairs)
{
    PL_EACH_ITEM (pair, pairs) {
        pl_word key = pl_word_of(out, pl_pair_key(from, pair));
        pl_list_tag(out, tag_of_value(out, from, key, pl_pair_value(from, pair), 0));
    }
}
