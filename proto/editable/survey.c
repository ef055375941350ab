#include "proto/editable/survey.h"

#include "proto/editable/message.h"

static void check_spelling(pl_spelt_field *field)
{
    const pl_wire_field *wire = &field->wire;
    uint8_t head[2 * PL_LONGEST_VARINT];
    uint8_t *end = pl_write_varint(head, wire->number << 3 | wire->type);
    size_t size = (size_t)(wire->content - field->whole.data);
    if (wire->type == PL_WIRE_VARINT) {
        end = pl_write_varint(end, wire->value);
        size = field->whole.size;
    } else if (wire->type == PL_WIRE_BYTES) {
        size_t length_bytes = PL_MIN(size - (size_t)(end - head), PL_LONGEST_VARINT);
        if (pl_write_varint(end, wire->value) != end + length_bytes)
            field->length_bytes = length_bytes;
        end = pl_write_padded_varint(end, wire->value, length_bytes);
    }
    field->is_regular = pl_str_equal(pl_str_between(head, end), pl_str_head(field->whole, size));
}

bool pl_take_spelt_field(size_t depth, const pl_message *message, pl_str *rest,
                         pl_spelt_field *field)
{
    if (rest->size == 0)
        return false;
    const uint8_t *at = rest->data;
    const uint8_t *end = at + rest->size;
    *field = (pl_spelt_field){0};
    pl_wire_status status = pl_read_field(&at, end, &field->wire);
    bool is_cut = status == PL_WIRE_CUT && field->wire.type == PL_WIRE_BYTES &&
                  field->wire.value > 0 && pl_field_of(message, field->wire.number)->message &&
                  depth < PL_DEEPEST_EDITABLE;
    if (status != PL_WIRE_OK && !is_cut)
        return false;
    at = is_cut ? end : at;
    field->whole = pl_str_between(rest->data, at);
    field->content = pl_str_between(field->wire.content, at);
    check_spelling(field);
    if (is_cut && !field->is_regular)
        return false;
    *rest = pl_str_between(at, end);
    return true;
}

bool pl_take_plain_number(const pl_field *field, pl_str *rest, uint64_t *number)
{
    size_t size = sizeof *number;
    if (field->kind == PL_FIELD_FIXEDS) {
        if (rest->size < size)
            return false;
        *number = pl_read_fixed64(rest->data);
    } else {
        const uint8_t *at = rest->data;
        uint8_t shortest[PL_LONGEST_VARINT];
        if (pl_read_varint(&at, at + rest->size, number) != PL_WIRE_OK)
            return false;
        size = (size_t)(at - rest->data);
        if (!pl_str_equal(pl_str_between(shortest, pl_write_varint(shortest, *number)),
                          pl_str_head(*rest, size)))
            return false;
    }
    *rest = pl_str_skip(*rest, size);
    return true;
}

size_t pl_count_plain_numbers(const pl_field *field, pl_str packed)
{
    size_t count = 0;
    for (uint64_t number; pl_take_plain_number(field, &packed, &number);)
        count++;
    return packed.size == 0 ? count : SIZE_MAX;
}

/* JSON has only one NaN, and some tools lose the sign of a zero. */
static bool is_fragile(uint64_t bits)
{
    return bits == (uint64_t)1 << 63 || bits << 1 > (uint64_t)0x7ff << 53;
}

size_t pl_slot_of(size_t depth, const pl_message *message, const pl_spelt_field *field)
{
    const pl_field *known = pl_field_of(message, field->wire.number);
    if (!known->name || !field->is_regular || !pl_field_takes(known, field->wire.type) ||
        (known->message && depth >= PL_DEEPEST_EDITABLE))
        return PL_OTHER_SLOT;
    if (pl_is_run(known) && field->wire.type == PL_WIRE_BYTES &&
        pl_count_plain_numbers(known, field->content) == SIZE_MAX)
        return PL_OTHER_SLOT;
    if (known->scalar == PL_DOUBLE && is_fragile(pl_read_fixed64(field->content.data)))
        return PL_OTHER_SLOT;
    return (size_t)field->wire.number;
}

void pl_survey_fields(size_t depth, const pl_message *message, pl_str bytes, pl_field_survey *s)
{
    uint8_t places[PL_MOST_FIELDS] = {0}; /* from 1 */
    size_t previous = 0;
    s->count = s->runs = 0;
    s->is_rising = true;
    s->rest = bytes;
    for (pl_spelt_field field; pl_take_spelt_field(depth, message, &s->rest, &field);
         bytes = s->rest) {
        size_t number = pl_slot_of(depth, message, &field);
        if (!places[number]) {
            s->slots[s->count++] = (pl_field_slot){.number = number, .from = bytes};
            places[number] = (uint8_t)s->count;
        }
        s->slots[places[number] - 1].count++;
        s->slots[places[number] - 1].packed_count += field.wire.type == PL_WIRE_BYTES;
        s->runs += s->runs == 0 || number != previous;
        s->is_rising &= number >= previous;
        previous = number;
    }
}
