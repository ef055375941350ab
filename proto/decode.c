#include "proto/decode.h"

#include "model/link.h"
#include "proto/decoder.h"

const uint8_t *pl_decode_any_field(pl_decoder *d, const pl_message *message, const uint8_t *start,
                                   const uint8_t *end)
{
    const uint8_t *at = start;
    pl_wire_field wire;
    pl_wire_status status = pl_read_field(&at, end, &wire);
    if (status != PL_WIRE_OK) {
        pl_note_unreadable(d, message, wire, status, start);
        return end;
    }

    const pl_field *field = pl_field_of(message, wire.number);
    if (field->kind == PL_FIELD_UNKNOWN)
        pl_keep_unknown(d, message, wire.number, pl_str_between(start, at));
    else if (!pl_field_takes(field, wire.type))
        pl_note_wrong_type(d, message, wire, start);
    else if (wire.type == PL_WIRE_VARINT)
        pl_store_varint(d, field, wire.value, start);
    else
        pl_store_bytes(d, message, field, pl_field_bytes(&wire), start);
    return at;
}

/* Skims the outermost message to size the tables, so that the large ones never have to move. */
static void reserve_tables(pl_decoder *d, const pl_layout *layout)
{
    size_t rows[PL_TABLE_COUNT + 1] = {0};
    size_t bytes[PL_TABLE_COUNT + 1] = {0};
    pl_table table = PL_NO_TABLE;
    pl_wire_field wire;
    for (const uint8_t *at = d->document->payload.data;
         at < d->end && pl_read_field(&at, d->end, &wire) == PL_WIRE_OK;) {
        table = pl_field_table(pl_field_of(d->root, wire.number));
        rows[table]++;
        bytes[table] += (size_t)(at - wire.content);
    }
    d->document->last_table = table;

    rows[PL_STACKS] = rows[PL_SAMPLES];
    rows[PL_LINES] = rows[PL_LOCATIONS] + rows[PL_LOCATIONS] / 8;
    rows[PL_FRAMES] = bytes[PL_SAMPLES] + PL_PACKED_OVERWRITE;
    rows[PL_VALUES] =
        (size_t)PL_MIN((uint64_t)rows[PL_SAMPLES] * rows[PL_SAMPLE_TYPES], bytes[PL_SAMPLES]) + 256;
    for (table = 0; table < PL_TABLE_COUNT; table++) {
        d->data->state[table].convention = layout->conventions[table];
        pl_reserve_rows(d->data, table, PL_MIN(rows[table] + 1, PL_MAX_ROWS));
        if (pl_adds_row_zero(layout, table))
            pl_open_row(d->data, table);
    }
}

void pl_decode(pl_document *document, const pl_layout *layout, pl_code_path path, pl_arena *arena,
               pl_arena *scratch)
{
    pl_dataset *data = PL_NEW(arena, pl_dataset, 1);
    data->arena = arena;
    pl_decoder d = {
        .data = data,
        .document = document,
        .root = layout->root,
        .end = document->payload.data + document->payload.size,
        .path = path,
    };
    reserve_tables(&d, layout);
    layout->root->decode(&d, document->payload);

    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        if (pl_tables[table].is_dictionary && pl_row_count(data, table) == 0) {
            pl_append_row(data, table);
            data->state[table].is_missing = true;
        }
    }
    pl_link(data, scratch);
    document->datasets = data;
    document->dataset_count = 1;
}
