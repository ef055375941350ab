/* pprof has no magic number, and almost any bytes begin like some protobuf field. So the records
 * vote: those that fit the schema against those that cannot. */
#include "proto/pprof/pprof.h"

enum {
    DECISIVE_LEAD = 16,
};

typedef struct tally {
    size_t known;
    size_t unknown;
    size_t wrong;
} tally;

static tally count_fields(const pl_message *message, pl_str bytes)
{
    tally fields = {0};
    for (const uint8_t *at = bytes.data, *end = at + bytes.size; at < end;) {
        pl_wire_field wire;
        if (pl_read_field(&at, end, &wire) != PL_WIRE_OK) {
            fields.wrong++;
            break;
        }
        const pl_field *field = pl_field_of(message, wire.number);
        if (field->kind == PL_FIELD_UNKNOWN)
            fields.unknown++;
        else if (pl_field_takes(field, wire.type))
            fields.known++;
        else
            fields.wrong++;
    }
    return fields;
}

/* 1 for a record that speaks for pprof, -1 for one against, 0 for one that could be anything. */
static int vote(const pl_wire_field *wire)
{
    const pl_field *field = pl_field_of(pl_pprof_layout.root, wire->number);
    if (field->kind == PL_FIELD_UNKNOWN)
        return wire->number == 0 ? -1 : 0;
    if (!pl_field_takes(field, wire->type))
        return -1;
    if (field->kind == PL_FIELD_TEXTS)
        return wire->value == 0;
    if (!field->message)
        return 0;

    tally fields = count_fields(field->message, pl_field_bytes(wire));
    if (fields.wrong > 0)
        return -1;
    if (fields.known == 0 && fields.unknown > 0)
        return -1;
    return fields.known >= fields.unknown;
}

bool pl_is_pprof(pl_str payload)
{
    int lead = 0;
    bool is_opposed = false;
    bool has_string_zero = false;
    const uint8_t *at = payload.data;
    const uint8_t *end = at + payload.size;
    while (at < end && lead < DECISIVE_LEAD && lead > -64 * DECISIVE_LEAD) {
        pl_wire_field wire;
        pl_wire_status status = pl_read_field(&at, end, &wire);
        if (status != PL_WIRE_OK) {
            const pl_field *field = pl_field_of(pl_pprof_layout.root, wire.number);
            bool is_merely_cut = status == PL_WIRE_CUT && field->kind != PL_FIELD_UNKNOWN &&
                                 pl_field_takes(field, wire.type);
            return lead > (is_merely_cut && !is_opposed ? 0 : 1);
        }
        int opinion = vote(&wire);
        lead += opinion;
        is_opposed |= opinion < 0;
        has_string_zero |=
            opinion > 0 && pl_field_of(pl_pprof_layout.root, wire.number)->kind == PL_FIELD_TEXTS;
    }
    return lead > 0 || (at == end && has_string_zero);
}
