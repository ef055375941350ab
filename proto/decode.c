#include "proto/decode.h"

#include "model/any_value.h"
#include "model/link.h"
#include "model/slices.h"
#include "proto/census.h"
#include "proto/decoder.h"

enum {
    /* Slices may overlap, so a small file could describe stacks without end. */
    MOST_FRAMES_PER_BYTE = 256,
};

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
    else if (wire.type == PL_WIRE_BYTES)
        pl_store_bytes(d, d->data, message, field, pl_open_owner(d->data, field),
                       pl_field_bytes(&wire), start, at <= d->roomy_end);
    else
        pl_store_number(d, d->data, field, pl_open_owner(d->data, field),
                        wire.type == PL_WIRE_VARINT ? wire.value : pl_read_fixed64(wire.content),
                        start);
    return at;
}

/* ---- Datasets ---- */

static void complete(pl_decoder *d, pl_dataset *data, size_t size)
{
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        if (pl_tables[table].is_dictionary && pl_row_count(data, table) == 0) {
            pl_append_row(data, table);
            data->state[table].is_missing = true;
        }
    }
    /* Even a profile with no samples has its place in their order. */
    uint32_t next = 0;
    PL_EACH_ROW (profile, data->profiles) {
        data->profiles.samples[profile].start = next;
        next += data->profiles.samples[profile].count;
    }

    if (pl_has(data, PL_STACK_SLICE) && pl_resolve_slices(data) / MOST_FRAMES_PER_BYTE > size) {
        pl_damage *damage = pl_note_damage(d->document, PL_DAMAGE_OVER_LIMIT, PL_NO_OFFSET);
        if (damage)
            damage->description =
                pl_format(data->arena,
                          "the stacks overlap so much that they have over %d frames for each byte",
                          MOST_FRAMES_PER_BYTE);
    }
    pl_link(data, d->scratch);
}

static void decode_dataset(pl_decoder *d, const pl_message *message, pl_str bytes,
                           pl_record_census *seen, pl_arena *arena)
{
    pl_dataset *outer = d->data;
    d->data = &d->document->datasets[d->document->dataset_count++];
    pl_init_dataset(d->data, d->dialect, arena);
    d->data->path = d->path;
    pl_size_tables(d->data, seen);
    message->decode(d, bytes);
    complete(d, d->data, bytes.size);
    d->data = outer;
}

/* Whether the first field is one that a profile has once. Those have the highest numbers. */
static bool opens_with_header(const pl_document *document, const pl_layout *layout)
{
    pl_str rest = document->payload;
    pl_wire_field first;
    if (!pl_take_field(&rest, &first))
        return false;
    const pl_field *field = pl_field_of(layout->root, first.number);
    return field->kind != PL_FIELD_UNKNOWN && !pl_is_repeated(field);
}

void pl_decode(const pl_reader *reader, pl_document *document, const pl_layout *layout)
{
    pl_arena *arena = reader->model;
    pl_record_census seen;
    pl_count_records(&seen, layout->root, document->payload);
    document->format = layout->format;
    document->layout = layout;
    document->layout_name = layout->name;
    document->last_table = layout->root->table == PL_PROFILES ? seen.last : PL_NO_TABLE;
    document->is_streamed =
        layout->root->table == PL_PROFILES && opens_with_header(document, layout);
    document->starts_over = layout->root->table == PL_PROFILES
                                ? seen.runs[PL_SAMPLE_TYPES] > 1
                                : seen.runs[PL_RESOURCE_GROUPS] > 1 && seen.runs[PL_STRINGS] > 1;
    document->datasets = pl_alloc(arena, 1 + seen.datasets, sizeof *document->datasets);
    document->dataset_count = 0;

    pl_decoder d = {
        .document = document,
        .root = layout->root,
        .dialect = pl_cached_dialect(reader->cache, layout),
        .scratch = reader->scratch,
        .roomy_end = pl_roomy_end(document->payload),
        .path = reader->path,
        .max_nesting = reader->limits.nesting,
    };
    decode_dataset(&d, layout->root, document->payload, &seen, arena);
}

/* ---- Structures ---- */

typedef struct embedding {
    pl_dataset *data;
    const pl_field *field;
    bool is_unwelcome; /* there is a string index, and the layout has none */
} embedding;

/* NOLINTNEXTLINE(readability-non-const-parameter): the visitor's signature */
static bool embed(void *context, uint64_t *number, pl_str *text)
{
    (void)text;
    embedding *e = context;
    e->is_unwelcome |= !e->field->list;
    if (e->field->list) {
        size_t owner = pl_open_owner(e->data, e->field);
        pl_extend_list(e->data, e->field, owner, pl_open_row(e->data, PL_EMBEDDED), 1);
        PL_OPEN_CELL(pl_ref, e->data, PL_EMBEDDED_TEXT) =
            pl_pack(e->data->arena, &e->data->wide, *number);
    }
    return false;
}

/* Returns what is wrong with the value, or NULL. */
static const char *store_value(pl_decoder *d, const pl_field *field, pl_str bytes,
                               const uint8_t *at)
{
    PL_OPEN_CELL(pl_str, d->data, field->column) = bytes;
    if (field->list)
        PL_OPEN_CELL(pl_span, d->data, field->list) = (pl_span){0};

    embedding e = {d->data, field, false};
    pl_any_status status = pl_walk_any(
        bytes, &(pl_any_visitor){.index = embed, .context = &e, .max_nesting = d->max_nesting},
        NULL);
    pl_damage *damage = status == PL_ANY_TOO_DEEP
                            ? pl_note_damage(d->document, PL_DAMAGE_OVER_LIMIT,
                                             (size_t)(at - d->document->payload.data))
                            : NULL;
    if (damage) {
        damage->description =
            pl_format(d->data->arena, "a value is nested more than %zu deep", d->max_nesting);
        damage->advice = "if the input is sound, raise --max-nesting";
    }
    if (status == PL_ANY_MALFORMED)
        return "is malformed";
    return e.is_unwelcome ? "holds a string index, which this layout does not have" : NULL;
}

/* Returns what is wrong with a second one, or NULL. pprof lets it replace the first. Other readers
 * merge the two, so no reading is safe. */
static const char *store_lone_message(pl_decoder *d, const pl_field *field, pl_str bytes,
                                      const uint8_t *at)
{
    pl_dataset *data = d->data;
    pl_table table = field->message->table;
    bool is_second = PL_OPEN_CELL(pl_span, data, field->list).count > 0;
    if (is_second)
        pl_clear_row(data, table, --*pl_row_counter(data, table));
    if (is_second && field->is_once)
        pl_note_restart(d, field, at);
    PL_OPEN_CELL(pl_span, data, field->list) = (pl_span){pl_row_count(data, table), 1};
    field->message->decode(d, bytes);
    return is_second && !field->is_once && !pl_follows(data, PL_READ_BY_PPROF) ? "occurs twice"
                                                                               : NULL;
}

void pl_store_structure(pl_decoder *d, const pl_message *message, const pl_field *field,
                        pl_str bytes, const uint8_t *at)
{
    const char *problem = NULL;
    if (field->kind == PL_FIELD_VALUE) {
        problem = store_value(d, field, bytes, at);
    } else if (field->kind == PL_FIELD_MESSAGE) {
        problem = store_lone_message(d, field, bytes, at);
    } else if (field->kind == PL_FIELD_PART) {
        PL_OPEN_CELL(bool, d->data, field->column) = true;
        field->message->decode(d, bytes);
    } else {
        pl_record_census seen;
        pl_count_records(&seen, field->message, bytes);
        PL_OPEN_CELL(uint64_t, d->data, field->column)++;
        decode_dataset(d, field->message, bytes, &seen, d->data->arena);
    }
    if (problem)
        pl_note_bad_field(d, message, (uint64_t)(field - message->fields), at, problem);
}
