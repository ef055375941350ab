/* The decoder's inner loop, as one body that is compiled once for each message of a layout. The
 * message's description is a constant there, so each field comes down to a test of its tag and a
 * store into its column.
 *
 * A message opens a row at the end of its table and no table nests in itself, so the row being
 * filled is always the last. That is all the state there is. */
#ifndef PL_PROTO_DECODER_H
#define PL_PROTO_DECODER_H

#include "base/buffer.h"
#include "model/document.h"
#include "proto/layout.h"
#include "proto/packed.h"

struct pl_decoder {
    pl_dataset *data;
    pl_document *document;
    const pl_message *root;
    const pl_dialect *dialect;
    pl_arena *scratch;
    const uint8_t *end; /* of the payload */
    pl_code_path path;
    size_t max_nesting;
    pl_buffer unknown[PL_TABLE_COUNT]; /* the unknown fields of each table's last row */
};

/* Defines a message of a layout, whose fields are in the array `symbol`_fields, and its decoder.
 * The arguments after its name are those of pl_message from `table` on. */
#define PL_MESSAGE(symbol, ...)                                                    \
    static void decode_##symbol(pl_decoder *d, pl_str bytes);                      \
    static const pl_message symbol = {.decode = decode_##symbol,                   \
                                      .fields = symbol##_fields,                   \
                                      .field_count = PL_COUNT_OF(symbol##_fields), \
                                      .name = __VA_ARGS__};                        \
    static void decode_##symbol(pl_decoder *d, pl_str bytes)                       \
    {                                                                              \
        pl_decode_message(d, &(symbol), bytes);                                    \
    }                                                                              \
    _Static_assert(PL_COUNT_OF(symbol##_fields) <= PL_MOST_FIELDS, "a field number is too high")

/* ---- Faults. `at` is where the field starts. ---- */

PL_COLD void pl_note_bad_field(pl_decoder *d, const pl_message *message, uint64_t number,
                               const uint8_t *at, const char *problem);
PL_COLD void pl_note_wrong_type(pl_decoder *d, const pl_message *message, pl_wire_field wire,
                                const uint8_t *at);
PL_COLD void pl_note_restart(pl_decoder *d, const pl_field *field, const uint8_t *at);
PL_COLD void pl_keep_unknown(pl_decoder *d, const pl_message *message, uint64_t number,
                             pl_str bytes);

/* For a field after which the rest of its message cannot be found. */
PL_COLD void pl_note_unreadable(pl_decoder *d, const pl_message *message, pl_wire_field wire,
                                pl_wire_status status, const uint8_t *at);

/* ---- Rows and cells ---- */

#define PL_OPEN_CELL(type, data, column) \
    (((type *)pl_cells(data, column))[pl_cell_count(data, column) - 1])

PL_INLINE uint32_t pl_make_room(pl_dataset *data, pl_table table, size_t extra)
{
    uint32_t count = pl_row_count(data, table);
    if (PL_UNLIKELY(extra > data->state[table].capacity - count))
        pl_reserve_rows(data, table, extra);
    return count;
}

PL_INLINE uint32_t pl_open_row(pl_dataset *data, pl_table table)
{
    uint32_t row = pl_make_room(data, table, 1);
    *pl_row_counter(data, table) = row + 1;
    return row;
}

/* Adds `count` rows from `first` to the field's list. */
PL_INLINE void pl_extend_list(pl_dataset *data, const pl_field *field, uint32_t first,
                              uint32_t count)
{
    if (field->list == PL_NO_COLUMN)
        return;
    pl_span *list = &PL_OPEN_CELL(pl_span, data, field->list);
    list->start = first - list->count;
    list->count += count;
}

/* ---- Fields ---- */

/* For a varint, or eight fixed bytes. */
PL_INLINE void pl_store_number(pl_decoder *d, const pl_field *field, uint64_t value,
                               const uint8_t *at)
{
    pl_dataset *data = d->data;
    pl_column column = field->column;
    if (pl_is_run(field))
        pl_extend_list(data, field, pl_open_row(data, pl_columns[column].table), 1);
    if (field->is_once && PL_OPEN_CELL(uint64_t, data, column) != 0)
        pl_note_restart(d, field, at);

    if (field->kind == PL_FIELD_OPTIONAL_REF) {
        PL_OPEN_CELL(pl_ref, data, column) = value == UINT64_MAX
                                                 ? pl_pack_wide(data->arena, &data->wide, 0)
                                                 : pl_pack(data->arena, &data->wide, value + 1);
    } else if (pl_columns[column].type == PL_CELL_REF) {
        PL_OPEN_CELL(pl_ref, data, column) = pl_pack(data->arena, &data->wide, value);
    } else if (pl_columns[column].type == PL_CELL_FLAG) {
        PL_OPEN_CELL(bool, data, column) = value != 0;
    } else if (column == PL_STACK_SLICE) {
        unsigned shift = field->kind == PL_FIELD_SLICE_START ? 32 : 0;
        uint64_t *slice = &PL_OPEN_CELL(uint64_t, data, column);
        *slice = (*slice & ~((uint64_t)UINT32_MAX << shift)) | PL_MIN(value, UINT32_MAX) << shift;
    } else {
        PL_OPEN_CELL(uint64_t, data, column) = value;
    }
}

/* Appends a packed run to the field's table. Returns false if it ends in a malformed number. */
PL_INLINE bool pl_store_run(pl_decoder *d, const pl_field *field, pl_str run)
{
    pl_dataset *data = d->data;
    pl_table table = pl_columns[field->column].table;
    size_t most = field->kind == PL_FIELD_FIXEDS ? run.size / sizeof(uint64_t) : run.size;
    uint32_t first = pl_make_room(data, table, most + PL_PACKED_OVERWRITE);
    void *cells = pl_cells(data, field->column);
    const uint8_t *at = run.data;
    const uint8_t *end = at + run.size;
    uint32_t row = first;

#if PL_HAS_AVX2_PATH
    if (field->kind == PL_FIELD_REFS && d->path == PL_PATH_AVX2 && run.size > 1 &&
        d->end - end >= PL_PACKED_OVERREAD)
        row += pl_decode_packed_avx2(run, (pl_ref *)cells + first);
    if (row > first)
        at = end;
#endif
    if (field->kind == PL_FIELD_FIXEDS) {
        for (; row < first + most; at += sizeof(uint64_t))
            ((uint64_t *)cells)[row++] = pl_read_fixed64(at);
    } else {
        for (uint64_t number; at < end && pl_read_varint(&at, end, &number) == PL_WIRE_OK; row++) {
            if (field->kind == PL_FIELD_REFS)
                ((pl_ref *)cells)[row] = pl_pack(data->arena, &data->wide, number);
            else
                ((uint64_t *)cells)[row] = number;
        }
    }

    *pl_row_counter(data, table) = row;
    pl_extend_list(data, field, first, row - first);
    return at == end;
}

/* For the kinds of field that come seldom or take work: values, parts, datasets, lone messages. */
void pl_store_structure(pl_decoder *d, const pl_message *message, const pl_field *field,
                        pl_str bytes, const uint8_t *at);

PL_INLINE void pl_store_bytes(pl_decoder *d, const pl_message *message, const pl_field *field,
                              pl_str bytes, const uint8_t *at)
{
    pl_dataset *data = d->data;
    pl_table table = pl_field_table(field);
    if (field->kind == PL_FIELD_MESSAGES) {
        pl_extend_list(data, field, pl_row_count(data, table), 1);
        field->message->decode(d, bytes);
    } else if (field->kind == PL_FIELD_TEXT || field->kind == PL_FIELD_TEXTS) {
        if (field->kind == PL_FIELD_TEXTS)
            pl_extend_list(data, field, pl_open_row(data, table), 1);
        PL_OPEN_CELL(pl_str, data, field->column) = bytes;
    } else if (!pl_is_run(field)) {
        pl_store_structure(d, message, field, bytes, at);
    } else if (PL_UNLIKELY(!pl_store_run(d, field, bytes))) {
        pl_note_bad_field(d, message, (uint64_t)(field - message->fields), at,
                          field->kind == PL_FIELD_FIXEDS ? "is not a whole number of 8-byte values"
                                                         : "holds a malformed varint");
    }
}

/* Decodes the field at `start`, whatever it is, and returns where the next one starts. */
const uint8_t *pl_decode_any_field(pl_decoder *d, const pl_message *message, const uint8_t *start,
                                   const uint8_t *end);

/* The same for a field whose tag is one known byte, if it is sound; otherwise returns NULL. */
PL_INLINE const uint8_t *pl_decode_tagged(pl_decoder *d, const pl_message *message, unsigned number,
                                          pl_wire_type type, const uint8_t *start,
                                          const uint8_t *end)
{
    const pl_field *field = pl_field_of(message, number);
    const uint8_t *at = start + 1;
    uint64_t value;
    if (field->kind == PL_FIELD_UNKNOWN || !pl_field_takes(field, type) ||
        pl_read_varint(&at, end, &value) != PL_WIRE_OK)
        return NULL;
    if (type == PL_WIRE_VARINT) {
        pl_store_number(d, field, value, start);
        return at;
    }
    if (PL_UNLIKELY(value > (uint64_t)(end - at)))
        return NULL;
    pl_store_bytes(d, message, field, (pl_str){at, (size_t)value}, start);
    return at + value;
}

/* clang-format off */
#define PL_TAG_CASES(number)                                                    \
    case (number) << 3 | PL_WIRE_VARINT:                                        \
        next = pl_decode_tagged(d, message, number, PL_WIRE_VARINT, at, end);   \
        break;                                                                  \
    case (number) << 3 | PL_WIRE_BYTES:                                         \
        next = pl_decode_tagged(d, message, number, PL_WIRE_BYTES, at, end);    \
        break;
/* clang-format on */

/* Decoders call each other only as deep as the layout nests. */
PL_INLINE void pl_decode_message(pl_decoder *d, const pl_message *message, pl_str bytes)
{
    if (!message->is_part)
        pl_open_row(d->data, message->table);
    if (message->inlined) {
        pl_ref row = pl_open_row(d->data, pl_columns[message->inlined].target);
        PL_OPEN_CELL(pl_ref, d->data, message->inlined) = row;
    }

    for (const uint8_t *at = bytes.data, *end = at + bytes.size; at < end;) {
        const uint8_t *next = NULL;
        switch (*at) {
            /* clang-format off */
        PL_TAG_CASES(1) PL_TAG_CASES(2) PL_TAG_CASES(3) PL_TAG_CASES(4) PL_TAG_CASES(5) PL_TAG_CASES(6) PL_TAG_CASES(7)
                /* clang-format on */
                default : /* the fields that come by the thousand all have low numbers */
                          break;
        }
        at = PL_LIKELY(next) ? next : pl_decode_any_field(d, message, at, end);
    }
}

#endif
