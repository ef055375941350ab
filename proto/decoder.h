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
#include "proto/roomy.h"

struct pl_decoder {
    pl_dataset *data;
    pl_document *document;
    const pl_message *root;
    const pl_dialect *dialect;
    pl_arena *scratch;
    const uint8_t *roomy_end; /* what ends before this may be read past; see pl_roomy_end() */
    pl_code_path path;
    size_t max_nesting;
    pl_buffer unknown[PL_TABLE_COUNT]; /* the unknown fields of each table's last row */
};

/* So near the payload's end, fields go the general way, which reads no byte too many. */
static inline const uint8_t *pl_roomy_end(pl_str payload)
{
    return payload.data + (payload.size - PL_MIN(payload.size, PL_PACKED_OVERREAD));
}

/* Defines a message of a layout, whose fields are in the array `symbol`_fields, and its decoder.
 * The arguments after its name are those of pl_message from `table` on. */
#define PL_MESSAGE(symbol, ...) PL_DEFINE_MESSAGE(static, symbol, __VA_ARGS__)

/* The same for a small one that comes by the thousand, whose decoder is part of its parent's. */
#define PL_FREQUENT_MESSAGE(symbol, ...) PL_DEFINE_MESSAGE(PL_INLINE, symbol, __VA_ARGS__)

#define PL_DEFINE_MESSAGE(linkage, symbol, ...)                                    \
    linkage void decode_##symbol(pl_decoder *d, pl_str bytes);                     \
    static const pl_message symbol = {.decode = decode_##symbol,                   \
                                      .fields = symbol##_fields,                   \
                                      .field_count = PL_COUNT_OF(symbol##_fields), \
                                      .name = __VA_ARGS__};                        \
    linkage void decode_##symbol(pl_decoder *d, pl_str bytes)                      \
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

#define PL_CELL(type, data, column, row) (((type *)pl_cells(data, column))[row])
#define PL_OPEN_CELL(type, data, column) \
    PL_CELL(type, data, column, pl_cell_count(data, column) - 1)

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
PL_INLINE void pl_extend_list(pl_dataset *data, const pl_field *field, size_t owner, uint32_t first,
                              uint32_t count)
{
    if (field->list == PL_NO_COLUMN)
        return;
    pl_span *list = &PL_CELL(pl_span, data, field->list, owner);
    list->start = first - list->count;
    list->count += count;
}

/* ---- Fields. `owner` is the row that holds a field's cell, or its list. ---- */

PL_INLINE pl_table pl_owning_table(const pl_field *field)
{
    return pl_columns[field->kind >= PL_FIELD_NUMBERS ? field->list : field->column].table;
}

PL_INLINE size_t pl_open_owner(const pl_dataset *data, const pl_field *field)
{
    pl_table table = pl_owning_table(field);
    return table == PL_NO_TABLE ? 0 : pl_row_count(data, table) - 1;
}

/* For a varint, or eight fixed bytes. */
PL_INLINE void pl_store_number(pl_decoder *d, pl_dataset *data, const pl_field *field, size_t owner,
                               uint64_t value, const uint8_t *at)
{
    pl_column column = field->column;
    size_t row = owner;
    if (pl_is_run(field)) {
        row = pl_open_row(data, pl_columns[column].table);
        pl_extend_list(data, field, owner, (uint32_t)row, 1);
    }
    if (field->is_once && PL_CELL(uint64_t, data, column, row) != 0)
        pl_note_restart(d, field, at);

    if (field->kind == PL_FIELD_OPTIONAL_REF) {
        PL_CELL(pl_ref, data, column, row) = value == UINT64_MAX
                                                 ? pl_pack_wide(data->arena, &data->wide, 0)
                                                 : pl_pack(data->arena, &data->wide, value + 1);
    } else if (pl_columns[column].type == PL_CELL_REF) {
        PL_CELL(pl_ref, data, column, row) = pl_pack(data->arena, &data->wide, value);
    } else if (pl_columns[column].type == PL_CELL_FLAG) {
        PL_CELL(bool, data, column, row) = value != 0;
    } else if (column == PL_STACK_SLICE) {
        unsigned shift = field->kind == PL_FIELD_SLICE_START ? 32 : 0;
        uint64_t *slice = &PL_CELL(uint64_t, data, column, row);
        *slice = (*slice & ~((uint64_t)UINT32_MAX << shift)) | PL_MIN(value, UINT32_MAX) << shift;
    } else {
        PL_CELL(uint64_t, data, column, row) = value;
    }
}

PL_INLINE bool pl_read_number(const pl_field *field, const uint8_t **at, uint64_t *value)
{
    if (field->column == PL_LOCATION_ADDRESS)
        return pl_read_long_varint(at, value);
    if (field->column == PL_LINE_NUMBER || field->column == PL_FUNCTION_START_LINE)
        return pl_read_erratic_varint(at, value);
    return pl_read_steady_varint(at, value);
}

/* Appends a packed run to the field's table. Returns false if it ends in a malformed number. */
PL_INLINE bool pl_store_run(pl_decoder *d, pl_dataset *data, const pl_field *field, size_t owner,
                            pl_str run, bool is_roomy)
{
    pl_table table = pl_columns[field->column].table;
    size_t most = field->kind == PL_FIELD_FIXEDS ? run.size / sizeof(uint64_t) : run.size;
    uint32_t first = pl_make_room(data, table, most + PL_PACKED_OVERWRITE);
    void *cells = pl_cells(data, field->column);
    const uint8_t *at = run.data;
    const uint8_t *end = at + run.size;
    uint32_t row = first;

    /* With a last byte that ends a varint, none can run past it. */
    is_roomy = is_roomy && end[-1] < 0x80;
#if PL_HAS_AVX2_PATH
    if (field->kind == PL_FIELD_REFS && is_roomy && run.size > PL_SHORT_RUN &&
        d->path == PL_PATH_AVX2)
        row += pl_decode_packed_avx2(run, (pl_ref *)cells + first);
    if (row > first)
        at = end;
#endif
    bool is_sound = true;
    if (field->kind == PL_FIELD_FIXEDS) {
        for (size_t i = 0; i < most; i++)
            ((uint64_t *)cells)[first + i] = pl_read_fixed64(at + i * sizeof(uint64_t));
        row += (uint32_t)most;
        is_sound = run.size % sizeof(uint64_t) == 0;
        at = end;
    }
    for (uint64_t number = 0; at < end; row++) {
        if (PL_LIKELY(is_roomy))
            is_sound = pl_read_number(field, &at, &number);
        else
            is_sound = pl_read_varint(&at, end, &number) == PL_WIRE_OK;
        if (PL_UNLIKELY(!is_sound))
            break;
        if (field->kind == PL_FIELD_REFS)
            ((pl_ref *)cells)[row] = pl_pack(data->arena, &data->wide, number);
        else
            ((uint64_t *)cells)[row] = number;
    }

    *pl_row_counter(data, table) = row;
    pl_extend_list(data, field, owner, first, row - first);
    return is_sound;
}

/* For the kinds of field that come seldom or take work: values, parts, datasets, lone messages. */
void pl_store_structure(pl_decoder *d, const pl_message *message, const pl_field *field,
                        pl_str bytes, const uint8_t *at);

PL_INLINE void pl_store_bytes(pl_decoder *d, pl_dataset *data, const pl_message *message,
                              const pl_field *field, size_t owner, pl_str bytes, const uint8_t *at,
                              bool is_roomy)
{
    pl_table table = pl_field_table(field);
    if (field->kind == PL_FIELD_MESSAGES) {
        pl_extend_list(data, field, owner, pl_row_count(data, table), 1);
        field->message->decode(d, bytes);
    } else if (field->kind == PL_FIELD_TEXT) {
        PL_CELL(pl_str, data, field->column, owner) = bytes;
    } else if (field->kind == PL_FIELD_TEXTS) {
        uint32_t row = pl_open_row(data, table);
        pl_extend_list(data, field, owner, row, 1);
        PL_CELL(pl_str, data, field->column, row) = bytes;
    } else if (!pl_is_run(field)) {
        pl_store_structure(d, message, field, bytes, at);
    } else if (PL_UNLIKELY(!pl_store_run(d, data, field, owner, bytes, is_roomy))) {
        pl_note_bad_field(d, message, (uint64_t)(field - message->fields), at,
                          field->kind == PL_FIELD_FIXEDS ? "is not a whole number of 8-byte values"
                                                         : "holds a malformed varint");
    }
}

/* Decodes the field at `start`, whatever it is, and returns where the next one starts. */
const uint8_t *pl_decode_any_field(pl_decoder *d, const pl_message *message, const uint8_t *start,
                                   const uint8_t *end);

/* ---- Messages ---- */

/* A message that is being decoded. */
typedef struct pl_open_message {
    pl_decoder *d;
    pl_dataset *data;
    const pl_message *message;
    size_t row;
    const uint8_t *end; /* its own, or the decoder's roomy one if that comes first */
} pl_open_message;

/* Takes the sound fields of one number and wire type that come at `at`, and returns their end.
 * `at` may be the end: a tag that lies beyond it starts a field that does. */
PL_INLINE const uint8_t *pl_take_fields(pl_open_message open, unsigned number, pl_wire_type type,
                                        const uint8_t *at)
{
    const pl_field *field = pl_field_of(open.message, number);
    if (field->kind == PL_FIELD_UNKNOWN || !pl_field_takes(field, type))
        return at;
    while (*at == (number << 3 | type)) {
        size_t owner = pl_owning_table(field) == open.message->table
                           ? open.row
                           : pl_open_owner(open.data, field);
        const uint8_t *next = at + 1;
        uint64_t value;
        if (type == PL_WIRE_VARINT) {
            if (PL_UNLIKELY(!pl_read_number(field, &next, &value) || next > open.end))
                break;
            pl_store_number(open.d, open.data, field, owner, value, at);
            at = next;
        } else {
            if (PL_UNLIKELY(!pl_read_length(&next, &value) || (ptrdiff_t)value > open.end - next))
                break;
            pl_store_bytes(open.d, open.data, open.message, field, owner,
                           (pl_str){next, (size_t)value}, at, true);
            at = next + value;
        }
        if (!pl_is_repeated(field))
            break;
    }
    return at;
}

PL_INLINE const uint8_t *pl_take_number(pl_open_message open, unsigned number, const uint8_t *at)
{
    return pl_take_fields(open, number, PL_WIRE_VARINT,
                          pl_take_fields(open, number, PL_WIRE_BYTES, at));
}

/* Writers keep to one order, so a test for each field in turn is better foreseen than one jump.
 * The fields that come by the thousand all have low numbers. */
PL_INLINE const uint8_t *pl_take_usual_fields(pl_open_message open, const uint8_t *at)
{
    at = pl_take_number(open, 1, at);
    at = pl_take_number(open, 2, at);
    at = pl_take_number(open, 3, at);
    at = pl_take_number(open, 4, at);
    at = pl_take_number(open, 5, at);
    at = pl_take_number(open, 6, at);
    return pl_take_number(open, 7, at);
}

/* Decoders call each other only as deep as the layout nests. */
PL_INLINE void pl_decode_message(pl_decoder *d, const pl_message *message, pl_str bytes)
{
    pl_dataset *data = d->data;
    size_t row = message->is_part ? pl_row_count(data, message->table) - 1
                                  : pl_open_row(data, message->table);
    if (message->inlined) {
        pl_ref inlined = pl_open_row(data, pl_columns[message->inlined].target);
        PL_CELL(pl_ref, data, message->inlined, row) = inlined;
    }

    const uint8_t *end = bytes.data + bytes.size;
    pl_open_message open = {d, data, message, row, PL_MIN(end, d->roomy_end)};
    const uint8_t *at = bytes.data;
    do {
        const uint8_t *start = at;
        if (PL_LIKELY(at < open.end))
            at = pl_take_usual_fields(open, at);
        if (PL_LIKELY(at == end))
            break;
        if (PL_UNLIKELY(at == start))
            at = pl_decode_any_field(d, message, at, end);
    } while (at < end);
}

#endif
