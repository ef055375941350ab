#include "proto/encode.h"

#include "model/any_value.h"
#include "model/link.h"

enum {
    SHORT_END = 1 << 21, /* of the numbers that take up to three bytes */
};

typedef struct encoder {
    const pl_dataset *data;
    const pl_dataset *last_dataset; /* that was written */
    const pl_layout *layout;
    pl_buffer out;
    pl_table_set written_as_rows; /* tables whose references need no translation */
} encoder;

PL_INLINE uint64_t number_of_ref(const encoder *e, pl_table target, pl_ref ref)
{
    bool is_row = (e->written_as_rows & PL_TABLE_BIT(target)) && !pl_is_broken(ref);
    if (PL_LIKELY(is_row))
        return ref;
    if (pl_convention_of(e->data, target) == PL_BY_POSITION && !pl_is_broken(ref))
        return ref - (ref != PL_UNSET);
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
    if (info->type == PL_CELL_ID && e->data->state[info->table].renumber &&
        pl_convention_of(e->data, info->table) == PL_BY_ID)
        return row;
    return ((const uint64_t *)cells)[row];
}

/* Writes a number below SHORT_END with no branch on its length, and up to three bytes beyond. */
PL_INLINE uint8_t *write_short(uint8_t *at, uint32_t number)
{
    uint32_t extra = (uint32_t)(number >= 1 << 7) + (number >= 1 << 14);
    static const uint32_t tops[] = {0, 0x80, 0x8080};
    uint32_t sevens = number + (number & 0x1fff80) + (number & 0x1fc000) * 2 + tops[extra];
    const uint8_t bytes[] = {(uint8_t)sevens, (uint8_t)(sevens >> 8), (uint8_t)(sevens >> 16),
                             (uint8_t)(sevens >> 24)};
    memcpy(at, bytes, sizeof bytes);
    return at + 1 + extra;
}

static void put_run(encoder *e, size_t number, const pl_field *field, pl_span rows)
{
    pl_column column = field->column;
    if (rows.count == 0 || (field->list == PL_STACK_FRAMES && e->data->has_slices))
        return;
    /* In OTLP, packing is part of the evidence for a layout. */
    if (rows.count == 1 && e->layout->format == PL_FORMAT_PPROF) {
        pl_put_head(&e->out, number, PL_WIRE_VARINT, number_of_cell(e, column, rows.start));
        return;
    }

    size_t start = pl_open_length(&e->out, number);
    uint8_t *at = pl_buffer_reserve(&e->out, (size_t)rows.count * PL_LONGEST_VARINT);
    if (pl_columns[column].type == PL_CELL_REF) {
        const pl_ref *refs = pl_refs(e->data, column);
        pl_table target = pl_columns[column].target;
        bool are_rows = e->written_as_rows & PL_TABLE_BIT(target);
        PL_EACH_ITEM (row, rows)
            at = PL_LIKELY(are_rows && refs[row] < SHORT_END)
                     ? write_short(at, refs[row])
                     : pl_write_varint(at, number_of_ref(e, target, refs[row]));
    } else {
        PL_EACH_ITEM (row, rows)
            at = field->kind == PL_FIELD_FIXEDS
                     ? pl_write_fixed64(at, number_of_cell(e, column, row))
                     : pl_write_varint(at, number_of_cell(e, column, row));
    }
    e->out.size = (size_t)(at - e->out.data);
    pl_close_length(&e->out, start);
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

/* These recurse only as deep as the layout nests. */
static void put_fields(encoder *e, const pl_message *message, uint32_t row);

static void put_message(encoder *e, size_t number, const pl_message *message, uint32_t row)
{
    size_t start = pl_open_length(&e->out, number);
    put_fields(e, message, row);
    pl_close_length(&e->out, start);
}

static void put_text(encoder *e, size_t number, const pl_field *field, uint32_t row)
{
    pl_str bytes = ((const pl_str *)pl_cells(e->data, field->column))[row];
    if (field->kind == PL_FIELD_VALUE && field->list && bytes.data) {
        size_t start = pl_open_length(&e->out, number);
        pl_append_value(&e->out, e->data, (pl_value){bytes, pl_spans(e->data, field->list)[row]},
                        false);
        pl_close_length(&e->out, start);
    } else if (field->kind == PL_FIELD_TEXT ? bytes.size > 0
                                            : bytes.data || field->kind == PL_FIELD_TEXTS) {
        pl_put_bytes(&e->out, number, bytes);
    }
}

PL_INLINE void put_cell(encoder *e, size_t number, const pl_field *field, uint32_t row)
{
    if (field->kind == PL_FIELD_TEXT || field->kind == PL_FIELD_VALUE) {
        put_text(e, number, field, row);
        return;
    }
    uint64_t value = number_of_cell(e, field->column, row);
    if (field->column == PL_STACK_SLICE)
        value = field->kind == PL_FIELD_SLICE_START ? value >> 32 : value & UINT32_MAX;
    if (field->kind == PL_FIELD_OPTIONAL_REF ? pl_refs(e->data, field->column)[row] == PL_UNSET
                                             : value == 0)
        return;

    if (field->kind == PL_FIELD_FIXED)
        pl_put_fixed64(&e->out, number, value);
    else if (field->kind == PL_FIELD_PART)
        put_message(e, number, field->message, 0);
    else
        pl_put_head(&e->out, number, PL_WIRE_VARINT, value);
}

static void use_dataset(encoder *e, const pl_dataset *data)
{
    e->data = data;
    e->written_as_rows = 0;
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        pl_convention convention = pl_convention_of(data, table);
        if (convention == PL_BY_ID ? data->state[table].ids_are_rows || data->state[table].renumber
                                   : convention != PL_BY_POSITION)
            e->written_as_rows |= PL_TABLE_BIT(table);
    }
}

static void put_datasets(encoder *e, size_t number, const pl_field *field, uint32_t row)
{
    const pl_dataset *envelope = e->data;
    for (uint64_t left = number_of_cell(e, field->column, row); left > 0; left--) {
        use_dataset(e, ++e->last_dataset);
        put_message(e, number, field->message, 0);
    }
    use_dataset(e, envelope);
}

static void put_fields(encoder *e, const pl_message *message, uint32_t row)
{
    for (size_t number = 1; number < message->field_count; number++) {
        const pl_field *field = &message->fields[number];
        if (field->kind == PL_FIELD_UNKNOWN)
            continue;
        if (field->kind < PL_FIELD_NUMBERS) {
            put_cell(e, number, field, row_in(e, message, row, pl_columns[field->column].table));
        } else if (field->kind == PL_FIELD_DATASETS) {
            put_datasets(e, number, field, row);
        } else if (pl_is_run(field)) {
            put_run(e, number, field, rows_of_field(e, message, row, field));
        } else {
            pl_span rows = rows_of_field(e, message, row, field);
            PL_EACH_ITEM (item, rows) {
                if (field->kind == PL_FIELD_TEXTS)
                    put_text(e, number, field, item);
                else
                    put_message(e, number, field->message, item);
            }
        }
    }

    pl_table owner = pl_unknown_owner(message);
    if (PL_UNLIKELY(e->data->state[owner].unknown))
        pl_append(&e->out, pl_unknown_fields(e->data, owner, row_in(e, message, row, owner)));
}

pl_str pl_encode(const pl_dataset *data, const pl_layout *layout, size_t size_hint, pl_arena *arena)
{
    encoder e = {.last_dataset = data, .layout = layout, .out = {.arena = arena}};
    use_dataset(&e, data);
    pl_buffer_reserve(&e.out, size_hint + size_hint / 8 + 1024);
    put_fields(&e, layout->root, 0);
    return pl_buffer_bytes(&e.out);
}
