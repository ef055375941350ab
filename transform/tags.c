#include "transform/tags.h"

static pl_tag *intern(pl_draft *out, pl_word key, pl_word value, pl_word unit, bool is_string)
{
    uint32_t identity[] = {key, value, unit, is_string};
    uint32_t number = pl_number(&out->tag_numbers, pl_key_of(identity, sizeof identity));
    if (number > out->tags.count) {
        pl_tag *tag = PL_NEW(out->arena, pl_tag, 1);
        *tag = (pl_tag){
            .key = key, .unit = unit, .value = value, .is_string = is_string, .number = number};
        PL_PUSH(out->arena, out->tags) = tag;
    }
    return out->tags.items[number - 1];
}

pl_tag *pl_string_tag(pl_draft *out, pl_word key, pl_word text, pl_word unit)
{
    return intern(out, key, text, unit, true);
}

pl_tag *pl_value_tag(pl_draft *out, pl_word key, pl_str value, pl_word unit)
{
    return intern(out, key, pl_word_of(out, value), unit, false);
}

pl_tag *pl_number_tag(pl_draft *out, pl_word key, pl_any_kind kind, uint64_t value, pl_word unit)
{
    pl_put_head(pl_fresh_bytes(out), kind, PL_WIRE_VARINT, value);
    return pl_value_tag(out, key, pl_buffer_bytes(&out->bytes), unit);
}

pl_any pl_tag_value(const pl_draft *out, const pl_tag *tag)
{
    pl_str value = pl_word_text(out, tag->value);
    return tag->is_string ? (pl_any){.kind = PL_ANY_STRING, .content = value} : pl_parse_any(value);
}

void pl_append_tag_value(pl_buffer *bytes, const pl_draft *out, const pl_tag *tag)
{
    if (tag->is_string)
        pl_put_bytes(bytes, PL_ANY_STRING, pl_word_text(out, tag->value));
    else
        pl_append(bytes, pl_word_text(out, tag->value));
}

void pl_list_defaults(pl_draft *out, pl_tag *const *tags, size_t count)
{
    out->pass++;
    for (size_t i = 0; i < out->list.count; i++)
        pl_state_of(out, out->list.items[i]->key)->pass = out->pass;
    for (size_t i = 0; i < count; i++)
        if (pl_state_of(out, tags[i]->key)->pass != out->pass)
            pl_list_tag(out, tags[i]);
}
