/* Reading the fields of a message that has passed pl_find_trace_flaw(). */
#ifndef PL_PROTO_PERFETTO_FIELDS_H
#define PL_PROTO_PERFETTO_FIELDS_H

#include "base/wire.h"

enum {
    PL_LOW_FIELDS = 20,
};

/* The last occurrence of each field with a low number. */
typedef struct pl_low_fields {
    uint32_t present;
    uint64_t value[PL_LOW_FIELDS];
    const uint8_t *content[PL_LOW_FIELDS];
} pl_low_fields;

static inline void pl_gather_fields(pl_low_fields *fields, pl_str message)
{
    fields->present = 0;
    for (pl_wire_field field; pl_take_field(&message, &field);) {
        if (field.number >= PL_LOW_FIELDS)
            continue;
        fields->present |= UINT32_C(1) << field.number;
        fields->value[field.number] = field.value;
        fields->content[field.number] = field.content;
    }
}

static inline bool pl_is_present(const pl_low_fields *fields, unsigned number)
{
    return fields->present >> number & 1;
}

static inline uint64_t pl_number_at(const pl_low_fields *fields, unsigned number)
{
    return pl_is_present(fields, number) ? fields->value[number] : 0;
}

/* Its data is NULL if the field is absent. */
static inline pl_str pl_bytes_at(const pl_low_fields *fields, unsigned number)
{
    return pl_is_present(fields, number)
               ? (pl_str){fields->content[number], (size_t)fields->value[number]}
               : (pl_str){0};
}

/* The occurrences of a repeated field that are still to come. */
typedef struct pl_repeats {
    pl_str rest;
    unsigned number;
    pl_str packed;
} pl_repeats;

static inline pl_repeats pl_repeats_of(pl_str message, unsigned number)
{
    return (pl_repeats){.rest = message, .number = number};
}

static inline bool pl_next_bytes(pl_repeats *repeats, pl_str *bytes)
{
    for (pl_wire_field field; pl_take_field(&repeats->rest, &field);) {
        if (field.number == repeats->number && field.type == PL_WIRE_BYTES) {
            *bytes = pl_field_bytes(&field);
            return true;
        }
    }
    return false;
}

static inline bool pl_take_varint(pl_str *bytes, uint64_t *number)
{
    if (bytes->size == 0)
        return false;
    const uint8_t *at = bytes->data;
    const uint8_t *end = at + bytes->size;
    if (pl_read_varint(&at, end, number) != PL_WIRE_OK)
        return false;
    *bytes = pl_str_between(at, end);
    return true;
}

/* Takes numbers whether they are packed or not. */
static inline bool pl_next_number(pl_repeats *repeats, uint64_t *number)
{
    for (pl_wire_field field; !pl_take_varint(&repeats->packed, number);) {
        if (!pl_take_field(&repeats->rest, &field))
            return false;
        if (field.number != repeats->number)
            continue;
        if (field.type == PL_WIRE_VARINT) {
            *number = field.value;
            return true;
        }
        repeats->packed = pl_field_bytes(&field);
    }
    return true;
}

#endif
