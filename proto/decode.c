/* A message opens a row at the end of its table and no table nests in itself, so the row being
 * filled is always the last. That is all the state there is: fields go straight into columns. */
#include "proto/decode.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "model/link.h"
#include "proto/packed.h"

typedef struct decoder {
    pl_dataset *data;
    pl_document *document;
    const pl_message *root;
    const uint8_t *end; /* of the payload */
    pl_code_path path;
    pl_buffer unknown[PL_TABLE_COUNT]; /* the unknown fields of each table's last row */
} decoder;

/* ---- Faults ---- */

static pl_damage *note(decoder *d, pl_damage_kind kind, const uint8_t *at)
{
    return pl_note_damage(d->document, kind, (size_t)(at - d->document->payload.data));
}

static const char *name_field(decoder *d, const pl_message *message, uint64_t number)
{
    const pl_field *field = pl_field_of(message, number);
    return field->name
               ? pl_format(d->data->arena, "%s.%s", message->name, field->name)
               : pl_format(d->data->arena, "field %" PRIu64 " of %s", number, message->name);
}

PL_COLD static void note_bad_field(decoder *d, const pl_message *message, uint64_t number,
                                   const uint8_t *at, const char *problem)
{
    pl_table filled = pl_field_table(pl_field_of(message, number));
    if (message != d->root)
        d->document->damaged_tables |= PL_TABLE_BIT(message->table);
    if (filled != PL_NO_TABLE)
        d->document->damaged_tables |= PL_TABLE_BIT(filled);

    pl_damage *damage = note(d, PL_DAMAGE_BAD_FIELD, at);
    if (damage)
        damage->description =
            pl_format(d->data->arena, "%s %s", name_field(d, message, number), problem);
}

PL_COLD static void note_wrong_type(decoder *d, const pl_message *message, pl_wire_field wire,
                                    const uint8_t *at)
{
    static const char *const problems[] = {
        [PL_WIRE_VARINT] = "is written as a number, which is the wrong wire type",
        [PL_WIRE_FIXED64] = "is written as 8 fixed bytes, which is the wrong wire type",
        [PL_WIRE_BYTES] = "is written with a length, which is the wrong wire type",
        [PL_WIRE_FIXED32] = "is written as 4 fixed bytes, which is the wrong wire type",
    };
    note_bad_field(d, message, wire.number, at, problems[wire.type]);
}

/* Notes a field after which the rest of its message cannot be found. */
PL_COLD static void note_unreadable(decoder *d, const pl_message *message, pl_wire_field wire,
                                    pl_wire_status status, const uint8_t *at)
{
    static const char *const problems[] = {
        [PL_WIRE_CUT] = "runs past the end of its message",
        [PL_WIRE_LONG_VARINT] = "has a varint of more than ten bytes",
        [PL_WIRE_BAD_TYPE] = "has a wire type that no profile uses",
    };
    if (message != d->root) {
        note_bad_field(d, message, wire.number, at, problems[status]);
        return;
    }

    const pl_field *field = pl_field_of(message, wire.number);
    const char *name = name_field(d, message, wire.number);
    size_t rest = (size_t)(d->end - at);
    if (status == PL_WIRE_CUT && field->name && pl_field_takes(field, wire.type))
        note(d, PL_DAMAGE_PAYLOAD_CUT, at)->description = pl_format(
            d->data->arena, "the profile ends %zu byte%s into %s", rest, pl_plural(rest), name);
    else
        note(d, PL_DAMAGE_BAD_FRAMING, at)->description =
            pl_format(d->data->arena, "%s %s, so the last %zu byte%s cannot be read", name,
                      problems[status], rest, pl_plural(rest));
}

PL_COLD static void note_restart(decoder *d, const pl_field *field, const uint8_t *at)
{
    pl_damage *damage = note(d, PL_DAMAGE_RESTARTED, at);
    if (damage)
        damage->description = pl_format(
            d->data->arena, "%s comes again, so another profile follows the first", field->name);
}

PL_COLD static void keep_unknown(decoder *d, const pl_message *message, uint64_t number,
                                 pl_str bytes)
{
    pl_damage *damage =
        note(d, number == 0 ? PL_DAMAGE_FIELD_ZERO : PL_DAMAGE_UNKNOWN_FIELD, bytes.data);
    if (damage)
        damage->description =
            pl_format(d->data->arena, "%s is not %s", name_field(d, message, number),
                      number == 0 ? "legal" : "in the schema");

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

/* ---- Rows and cells ---- */

PL_INLINE uint32_t make_room(pl_dataset *data, pl_table table, size_t extra)
{
    uint32_t count = pl_row_count(data, table);
    if (PL_UNLIKELY(extra > data->state[table].capacity - count))
        pl_reserve_rows(data, table, extra);
    return count;
}

PL_INLINE uint32_t open_row(pl_dataset *data, pl_table table)
{
    uint32_t row = make_room(data, table, 1);
    *pl_row_counter(data, table) = row + 1;
    return row;
}

#define OPEN_CELL(type, data, column) \
    (((type *)pl_cells(data, column))[pl_cell_count(data, column) - 1])

/* Adds `count` rows from `first` to the field's list. */
PL_INLINE void extend_list(pl_dataset *data, const pl_field *field, uint32_t first, uint32_t count)
{
    if (field->list == PL_NO_COLUMN)
        return;
    pl_span *list = &OPEN_CELL(pl_span, data, field->list);
    list->start = first - list->count;
    list->count += count;
}

/* Returns how many varints it stored, and leaves in `run` those that it could not read. */
static uint32_t store_refs(decoder *d, pl_str *run, pl_ref *out)
{
    const uint8_t *at = run->data;
    const uint8_t *end = at + run->size;
    uint32_t count = 0;
#if PL_HAS_AVX2_PATH
    if (d->path == PL_PATH_AVX2 && run->size > 0 && d->end - end >= PL_PACKED_OVERREAD)
        count = pl_decode_packed_avx2(*run, out);
    if (count > 0)
        at = end;
#endif
    for (uint64_t number; at < end && pl_read_varint(&at, end, &number) == PL_WIRE_OK;)
        out[count++] = pl_pack(d->data->arena, &d->data->wide, number);
    *run = pl_str_between(at, end);
    return count;
}

static uint32_t store_numbers(pl_str *run, uint64_t *out)
{
    const uint8_t *at = run->data;
    const uint8_t *end = at + run->size;
    uint32_t count = 0;
    while (at < end && pl_read_varint(&at, end, &out[count]) == PL_WIRE_OK)
        count++;
    *run = pl_str_between(at, end);
    return count;
}

/* Appends a run of varints to the field's table. One unpacked varint is a run too. */
PL_INLINE bool read_run(decoder *d, const pl_field *field, pl_str run)
{
    pl_dataset *data = d->data;
    pl_table table = pl_columns[field->column].table;
    uint32_t first = make_room(data, table, run.size + PL_PACKED_OVERWRITE);
    void *cells = pl_cells(data, field->column);
    uint32_t count = field->kind == PL_FIELD_REFS ? store_refs(d, &run, (pl_ref *)cells + first)
                                                  : store_numbers(&run, (uint64_t *)cells + first);
    *pl_row_counter(data, table) = first + count;
    extend_list(data, field, first, count);
    return run.size == 0;
}

/* ---- Messages ---- */

#define FORM(kind, wire_type) ((unsigned)(kind) << 3 | (wire_type))

/* It recurses only as deep as the layout nests. */
static void read_message(decoder *d, const pl_message *message, pl_str bytes)
{
    pl_dataset *data = d->data;
    open_row(data, message->table);
    if (message->inlined)
        OPEN_CELL(pl_ref, data, message->inlined) =
            open_row(data, pl_columns[message->inlined].target);

    for (const uint8_t *at = bytes.data, *end = at + bytes.size; at < end;) {
        const uint8_t *start = at;
        pl_wire_field wire;
        pl_wire_status status = pl_read_field(&at, end, &wire);
        if (PL_UNLIKELY(status != PL_WIRE_OK)) {
            note_unreadable(d, message, wire, status, start);
            return;
        }

        const pl_field *field = pl_field_of(message, wire.number);
        switch (FORM(field->kind, wire.type)) {
        case FORM(PL_FIELD_NUMBER, PL_WIRE_VARINT):
            if (PL_UNLIKELY(field->is_once) && OPEN_CELL(uint64_t, data, field->column) != 0)
                note_restart(d, field, start);
            OPEN_CELL(uint64_t, data, field->column) = wire.value;
            break;
        case FORM(PL_FIELD_FLAG, PL_WIRE_VARINT):
            OPEN_CELL(bool, data, field->column) = wire.value != 0;
            break;
        case FORM(PL_FIELD_REF, PL_WIRE_VARINT):
            OPEN_CELL(pl_ref, data, field->column) = pl_pack(data->arena, &data->wide, wire.value);
            break;
        case FORM(PL_FIELD_NUMBERS, PL_WIRE_VARINT):
        case FORM(PL_FIELD_NUMBERS, PL_WIRE_BYTES):
        case FORM(PL_FIELD_REFS, PL_WIRE_VARINT):
        case FORM(PL_FIELD_REFS, PL_WIRE_BYTES):
            if (PL_UNLIKELY(!read_run(d, field, pl_str_between(wire.content, at))))
                note_bad_field(d, message, wire.number, start, "holds a malformed varint");
            break;
        case FORM(PL_FIELD_TEXTS, PL_WIRE_BYTES):
            extend_list(data, field, open_row(data, pl_columns[field->column].table), 1);
            OPEN_CELL(pl_str, data, field->column) = pl_field_bytes(&wire);
            break;
        case FORM(PL_FIELD_MESSAGES, PL_WIRE_BYTES):
            extend_list(data, field, pl_row_count(data, field->message->table), 1);
            read_message(d, field->message, pl_field_bytes(&wire));
            break;
        case FORM(PL_FIELD_MESSAGE, PL_WIRE_BYTES):
            if (OPEN_CELL(pl_span, data, field->list).count > 0)
                pl_clear_row(data, field->message->table,
                             --*pl_row_counter(data, field->message->table));
            OPEN_CELL(pl_span, data, field->list) =
                (pl_span){pl_row_count(data, field->message->table), 1};
            read_message(d, field->message, pl_field_bytes(&wire));
            break;
        default:
            if (field->kind == PL_FIELD_UNKNOWN)
                keep_unknown(d, message, wire.number, pl_str_between(start, at));
            else
                note_wrong_type(d, message, wire, start);
        }
    }
}

/* Skims the outermost message to size the tables, so that the large ones never have to move. */
static void reserve_tables(decoder *d, const pl_layout *layout)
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
            open_row(d->data, table);
    }
}

void pl_decode(pl_document *document, const pl_layout *layout, pl_code_path path, pl_arena *arena,
               pl_arena *scratch)
{
    pl_dataset *data = PL_NEW(arena, pl_dataset, 1);
    data->arena = arena;
    decoder d = {
        .data = data,
        .document = document,
        .root = layout->root,
        .end = document->payload.data + document->payload.size,
        .path = path,
    };
    reserve_tables(&d, layout);
    read_message(&d, layout->root, document->payload);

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
