#include "proto/encode.h"

#include "base/buffer.h"
#include "model/link.h"

typedef struct encoder {
    const pl_dataset *data;
    const pl_layout *layout;
    pl_buffer out;
    pl_table_set written_as_rows; /* tables whose references need no translation */
} encoder;

PL_INLINE void put_pair(pl_buffer *out, size_t number, pl_wire_type type, uint64_t value)
{
    uint8_t *at = pl_buffer_reserve(out, (size_t)2 * PL_LONGEST_VARINT);
    at = pl_write_varint(pl_write_varint(at, number << 3 | type), value);
    out->size = (size_t)(at - out->data);
}

/* Starts a field whose length is not known yet, and returns where its content starts. */
PL_INLINE size_t open_length(pl_buffer *out, size_t number)
{
    put_pair(out, number, PL_WIRE_BYTES, 0);
    return out->size;
}

/* Most records fit the one byte of length that was left for them; the others are moved up. */
PL_INLINE void close_length(pl_buffer *out, size_t start)
{
    size_t length = out->size - start;
    if (PL_UNLIKELY(length >= 0x80)) {
        uint8_t varint[PL_LONGEST_VARINT];
        size_t extra = (size_t)(pl_write_varint(varint, length) - varint) - 1;
        pl_buffer_reserve(out, extra);
        memmove(out->data + start + extra, out->data + start, length);
        out->size += extra;
    }
    pl_write_varint(out->data + start - 1, length);
}

PL_INLINE uint64_t number_of_ref(const encoder *e, pl_table target, pl_ref ref)
{
    bool is_row = (e->written_as_rows & PL_TABLE_BIT(target)) && !pl_is_broken(ref);
    if (PL_LIKELY(is_row))
        return ref;
    /* A broken reference that is let through must not come to name a row by its new id. */
    uint64_t written = pl_written(e->data, target, ref);
    uint32_t count = pl_row_count(e->data, target);
    return e->data->state[target].renumber && written < count ? written + count : written;
}

PL_INLINE uint64_t number_of_cell(const encoder *e, pl_column column, uint32_t row)
{
    const pl_column_info *info = &pl_columns[column];
    const void *cells = pl_cells(e->data, column);
    if (info->type == PL_CELL_REF)
        return number_of_ref(e, info->target, ((const pl_ref *)cells)[row]);
    if (info->type == PL_CELL_FLAG)
        return ((const bool *)cells)[row];
    if (info->type == PL_CELL_ID && e->data->state[info->table].renumber)
        return row;
    return ((const uint64_t *)cells)[row];
}

static void put_run(encoder *e, size_t number, pl_column column, pl_span rows)
{
    if (rows.count <= 1) {
        if (rows.count == 1)
            put_pair(&e->out, number, PL_WIRE_VARINT, number_of_cell(e, column, rows.start));
        return;
    }

    size_t start = open_length(&e->out, number);
    uint8_t *at = pl_buffer_reserve(&e->out, (size_t)rows.count * PL_LONGEST_VARINT);
    if (pl_columns[column].type == PL_CELL_REF) {
        const pl_ref *refs = pl_refs(e->data, column);
        pl_table target = pl_columns[column].target;
        PL_EACH_ITEM (row, rows)
            at = pl_write_varint(at, number_of_ref(e, target, refs[row]));
    } else {
        PL_EACH_ITEM (row, rows)
            at = pl_write_varint(at, number_of_cell(e, column, row));
    }
    e->out.size = (size_t)(at - e->out.data);
    close_length(&e->out, start);
}

/* The row of `table` that a message stands for: its own, or the one that it inlines. */
PL_INLINE uint32_t row_in(const encoder *e, const pl_message *message, uint32_t row, pl_table table)
{
    return table == message->table ? row : pl_row_of(pl_refs(e->data, message->inlined)[row]);
}

static pl_span rows_of_field(const encoder *e, const pl_message *message, uint32_t row,
                             const pl_field *field)
{
    if (field->list)
        return pl_spans(e->data,
                        field->list)[row_in(e, message, row, pl_columns[field->list].table)];
    pl_table table = pl_field_table(field);
    uint32_t first = pl_adds_row_zero(e->layout, table);
    return (pl_span){first, pl_row_count(e->data, table) - first};
}

/* It recurses only as deep as the layout nests. */
static void put_message(encoder *e, const pl_message *message, uint32_t row)
{
    for (size_t number = 1; number < message->field_count; number++) {
        const pl_field *field = &message->fields[number];
        if (field->kind == PL_FIELD_UNKNOWN)
            continue;
        if (field->kind < PL_FIELD_NUMBERS) {
            uint32_t owner = row_in(e, message, row, pl_columns[field->column].table);
            uint64_t value = number_of_cell(e, field->column, owner);
            if (value != 0)
                put_pair(&e->out, number, PL_WIRE_VARINT, value);
            continue;
        }

        pl_span rows = rows_of_field(e, message, row, field);
        if (field->message) {
            PL_EACH_ITEM (item, rows) {
                size_t start = open_length(&e->out, number);
                put_message(e, field->message, item);
                close_length(&e->out, start);
            }
        } else if (field->kind == PL_FIELD_TEXTS) {
            const pl_str *texts = pl_cells(e->data, field->column);
            PL_EACH_ITEM (item, rows) {
                put_pair(&e->out, number, PL_WIRE_BYTES, texts[item].size);
                pl_append(&e->out, texts[item]);
            }
        } else {
            put_run(e, number, field->column, rows);
        }
    }

    pl_table owner = pl_unknown_owner(message);
    if (PL_UNLIKELY(e->data->state[owner].unknown))
        pl_append(&e->out, pl_unknown_fields(e->data, owner, row_in(e, message, row, owner)));
}

pl_str pl_encode(const pl_dataset *data, const pl_layout *layout, size_t size_hint, pl_arena *arena)
{
    encoder e = {.data = data, .layout = layout, .out = {.arena = arena}};
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        const pl_table_state *state = &data->state[table];
        if (state->convention != PL_BY_ID || state->ids_are_rows || state->renumber)
            e.written_as_rows |= PL_TABLE_BIT(table);
    }
    pl_buffer_reserve(&e.out, size_hint + size_hint / 8 + 1024);
    put_message(&e, layout->root, 0);
    return pl_buffer_bytes(&e.out);
}
