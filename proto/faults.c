/* What the decoder does with a field that it cannot simply store. */
#include <inttypes.h>

#include "proto/decoder.h"
#include "proto/json/json.h"

static pl_damage *note(pl_decoder *d, pl_damage_kind kind, const uint8_t *at)
{
    return pl_note_damage(d->document, kind, (size_t)(at - d->document->payload.data));
}

static const char *name_field(pl_decoder *d, const pl_message *message, uint64_t number)
{
    const pl_field *field = pl_field_of(message, number);
    return field->name
               ? pl_format(d->data->arena, "%s.%s", message->name, field->name)
               : pl_format(d->data->arena, "field %" PRIu64 " of %s", number, message->name);
}

/* The table of the record that can be given up for a bad field; PL_NO_TABLE if there is none. */
static pl_table spoilt_table(pl_table table)
{
    switch (table) {
    case PL_LABELS:
    case PL_OLD_LABELS:
    case PL_SAMPLES:
        return PL_SAMPLES;
    case PL_LINES:
        return PL_LOCATIONS;
    case PL_LOCATIONS:
    case PL_FUNCTIONS:
    case PL_MAPPINGS:
        return table;
    default:
        return PL_NO_TABLE;
    }
}

static void note_spoilt(pl_decoder *d, const pl_message *message, const pl_field *field)
{
    pl_document *document = d->document;
    pl_table table = spoilt_table(message->table);
    if (table == PL_NO_TABLE) {
        /* Where rows go by id, all but a type or a string can be skipped and nothing moves. */
        pl_table filled = pl_field_table(field);
        document->is_spoilt |= message != d->root || message->table != PL_PROFILES ||
                               filled == PL_SAMPLE_TYPES || filled == PL_STRINGS;
        return;
    }
    pl_dataset *data = d->data;
    uint32_t row = pl_row_count(data, table) - 1;
    size_t count = data->spoilt.count;
    pl_row last = count > 0 ? data->spoilt.items[count - 1] : (pl_row){PL_NO_TABLE, 0};
    if (pl_tables[table].is_dictionary && row == 0)
        document->is_spoilt = true;
    else if (last.table != table || last.row != row)
        PL_PUSH(data->arena, data->spoilt) = (pl_row){table, row};
}

void pl_note_bad_field(pl_decoder *d, const pl_message *message, uint64_t number, const uint8_t *at,
                       const char *problem)
{
    pl_table filled = pl_field_table(pl_field_of(message, number));
    if (message != d->root)
        d->document->damaged_tables |= PL_TABLE_BIT(message->table);
    if (filled != PL_NO_TABLE)
        d->document->damaged_tables |= PL_TABLE_BIT(filled);
    note_spoilt(d, message, pl_field_of(message, number));

    pl_damage *damage = note(d, PL_DAMAGE_BAD_FIELD, at);
    if (damage)
        damage->description =
            pl_format(d->data->arena, "%s %s", name_field(d, message, number), problem);
}

void pl_note_wrong_type(pl_decoder *d, const pl_message *message, pl_wire_field wire,
                        const uint8_t *at)
{
    static const char *const problems[] = {
        [PL_WIRE_VARINT] = "is written as a number, which is the wrong wire type",
        [PL_WIRE_FIXED64] = "is written as 8 fixed bytes, which is the wrong wire type",
        [PL_WIRE_BYTES] = "is written with a length, which is the wrong wire type",
        [PL_WIRE_FIXED32] = "is written as 4 fixed bytes, which is the wrong wire type",
    };
    pl_note_bad_field(d, message, wire.number, at, problems[wire.type]);
}

void pl_note_unreadable(pl_decoder *d, const pl_message *message, pl_wire_field wire,
                        pl_wire_status status, const uint8_t *at)
{
    static const char *const problems[] = {
        [PL_WIRE_CUT] = "runs past the end of its message",
        [PL_WIRE_LONG_VARINT] = "has a varint of more than ten bytes",
        [PL_WIRE_BAD_TYPE] = "has a wire type that no profile uses",
    };
    if (message != d->root) {
        pl_note_bad_field(d, message, wire.number, at, problems[status]);
        return;
    }

    const pl_field *field = pl_field_of(message, wire.number);
    const char *name = name_field(d, message, wire.number);
    size_t rest = d->document->payload.size - (size_t)(at - d->document->payload.data);
    if (status == PL_WIRE_CUT && field->name && pl_field_takes(field, wire.type))
        note(d, PL_DAMAGE_PAYLOAD_CUT, at)->description = pl_format(
            d->data->arena, "the %s ends %zu byte%s into %s",
            message->table == PL_PROFILES ? "profile" : "payload", rest, pl_plural(rest), name);
    else
        note(d, PL_DAMAGE_BAD_FRAMING, at)->description =
            pl_format(d->data->arena, "%s %s, so the last %zu byte%s cannot be read", name,
                      problems[status], rest, pl_plural(rest));
}

void pl_note_restart(pl_decoder *d, const pl_field *field, const uint8_t *at)
{
    pl_damage *damage = note(d, PL_DAMAGE_RESTARTED, at);
    if (damage)
        damage->description =
            pl_format(d->data->arena, "%s comes again, so another %s follows the first",
                      field->name, field->message ? "payload" : "profile");
}

void pl_keep_unknown(pl_decoder *d, const pl_message *message, uint64_t number, pl_str bytes)
{
    bool is_legal = number >= 1 && number <= PL_GREATEST_FIELD;
    if (number < PL_MOST_FIELDS)
        d->document->unknown_numbers[message->table] |= (uint32_t)1 << number;
    pl_damage *damage =
        note(d, is_legal ? PL_DAMAGE_UNKNOWN_FIELD : PL_DAMAGE_BAD_NUMBER, bytes.data);
    if (damage && number == PL_JSON_MEMBER_FIELD && d->document->text.data)
        damage->description =
            pl_format(d->data->arena, "a key of %s is not in the schema", message->name);
    else if (damage)
        damage->description =
            pl_format(d->data->arena, "%s is not %s", name_field(d, message, number),
                      is_legal ? "in the schema" : "legal");

    pl_table table = pl_unknown_owner(message);
    uint32_t row = pl_row_count(d->data, table) - 1;
    pl_str kept = pl_unknown_fields(d->data, table, row);
    if (kept.size > 0) {
        pl_buffer *gathered = &d->unknown[table];
        if (gathered->data != kept.data) {
            *gathered = (pl_buffer){.arena = d->data->arena};
            pl_append(gathered, kept);
        }
        pl_append(gathered, bytes);
        bytes = pl_buffer_bytes(gathered);
    }
    pl_set_unknown_fields(d->data, table, row, bytes);
}
