/* These walks recurse only as deep as the layout nests. */
#include "proto/locate.h"

#include "base/buffer.h"

static void append_step(pl_buffer *path, const pl_field *field)
{
    pl_append_format(path, "%s%s", path->size > 0 ? "." : "", field->name);
}

static void append_item(pl_buffer *path, const pl_field *field, size_t index)
{
    append_step(path, field);
    if (pl_is_repeated(field))
        pl_append_format(path, "[%zu]", index);
}

/* ---- By place: count rows just as the decoder opens them ---- */

typedef struct step {
    const pl_field *field;
    size_t index; /* or SIZE_MAX for the field as a whole */
} step;

typedef struct search {
    pl_place place;
    size_t datasets_to_go; /* before the one that the place is in */
    bool is_in_dataset;
    uint32_t next_row; /* of place.table */
    const uint8_t *found;
    step steps[PL_TABLE_COUNT]; /* innermost first */
    size_t step_count;
} search;

static bool opens_row_in(const pl_message *message, pl_table table)
{
    return (message->table == table && !message->is_part) ||
           pl_columns[message->inlined].target == table;
}

static bool adds_rows_to(const pl_field *field, pl_table table)
{
    if (!pl_is_decoded(field))
        return pl_field_table(field) == table;
    for (size_t number = 1; number < field->message->field_count; number++)
        if (adds_rows_to(&field->message->fields[number], table))
            return true;
    return opens_row_in(field->message, table);
}

/* The last occurrence of a field, or the first of a list; NULL if it is left out. */
static const uint8_t *find_field(pl_str bytes, size_t number, bool is_list, pl_str *content)
{
    const uint8_t *found = NULL;
    pl_wire_field wire;
    for (const uint8_t *start = bytes.data; !(found && is_list) && pl_take_field(&bytes, &wire);
         start = bytes.data) {
        if (wire.number == number) {
            found = start;
            *content = pl_str_between(wire.content, bytes.data);
        }
    }
    return found;
}

/* Narrows a find from its message to the field that holds the place's column, if one does. */
static bool find_cell(search *s, const pl_message *message, pl_str bytes)
{
    for (size_t number = 1; s->place.column && number < message->field_count; number++) {
        const pl_field *field = &message->fields[number];
        bool is_list = field->kind >= PL_FIELD_NUMBERS;
        bool is_it = (is_list ? field->list : field->column) == s->place.column;
        if (!is_it && field->kind != PL_FIELD_PART)
            continue;

        pl_str content = {0};
        const uint8_t *start = find_field(bytes, number, is_list, &content);
        const uint8_t *outer = s->found;
        s->found = start ? start : outer;
        if (is_it || find_cell(s, field->message, content)) {
            s->steps[s->step_count++] = (step){field, SIZE_MAX};
            return true;
        }
        s->found = outer;
    }
    return false;
}

static bool find_in_run(search *s, const pl_field *field, pl_str run, size_t *index)
{
    for (const uint8_t *at = run.data, *end = at + run.size; at < end; ++*index) {
        s->found = at;
        uint64_t number;
        if (field->kind == PL_FIELD_FIXEDS && (size_t)(end - at) >= sizeof number)
            at += sizeof number;
        else if (field->kind == PL_FIELD_FIXEDS || pl_read_varint(&at, end, &number) != PL_WIRE_OK)
            break;
        if (s->next_row++ == s->place.row)
            return true;
    }
    return false;
}

static bool find_in_message(search *s, const pl_message *message, const uint8_t *record,
                            pl_str bytes);

static bool find_in_field(search *s, const pl_field *field, const uint8_t *start, pl_str content,
                          size_t *index)
{
    if (field->kind == PL_FIELD_DATASETS) {
        if (s->datasets_to_go == 0 || --s->datasets_to_go > 0)
            return false;
        s->is_in_dataset = true;
    }
    if (pl_is_decoded(field))
        return find_in_message(s, field->message, start, content);
    if (!s->is_in_dataset)
        return false;
    if (pl_is_run(field))
        return find_in_run(s, field, content, index);
    s->found = start;
    return s->next_row++ == s->place.row;
}

static bool find_in_message(search *s, const pl_message *message, const uint8_t *record,
                            pl_str bytes)
{
    if (s->is_in_dataset && opens_row_in(message, s->place.table)) {
        if (s->next_row++ != s->place.row)
            return false;
        s->found = record;
        find_cell(s, message, bytes);
        return true;
    }

    size_t seen[PL_MOST_FIELDS] = {0};
    bool is_relevant[PL_MOST_FIELDS] = {0};
    for (size_t number = 1; number < message->field_count; number++)
        is_relevant[number] = adds_rows_to(&message->fields[number], s->place.table);

    pl_wire_field wire;
    for (const uint8_t *start = bytes.data; pl_take_field(&bytes, &wire); start = bytes.data) {
        const pl_field *field = pl_field_of(message, wire.number);
        if (!is_relevant[field - message->fields] || !pl_field_takes(field, wire.type))
            continue;
        size_t *index = &seen[wire.number];
        if (find_in_field(s, field, start, pl_str_between(wire.content, bytes.data), index)) {
            s->steps[s->step_count++] = (step){field, *index};
            return true;
        }
        *index += !pl_is_run(field);
    }
    return false;
}

pl_position pl_locate_place(pl_str payload, const pl_layout *layout, size_t dataset, pl_place place,
                            pl_arena *arena)
{
    search s = {.place = place,
                .datasets_to_go = dataset,
                .is_in_dataset = dataset == 0,
                .next_row = pl_adds_row_zero(layout, place.table)};
    if (!find_in_message(&s, layout->root, NULL, payload))
        return (pl_position){"", PL_NO_OFFSET};

    pl_buffer path = {.arena = arena};
    while (s.step_count > 0) {
        step next = s.steps[--s.step_count];
        if (next.index == SIZE_MAX)
            append_step(&path, next.field);
        else
            append_item(&path, next.field, next.index);
    }
    return (pl_position){pl_buffer_text(&path),
                         s.found ? (size_t)(s.found - payload.data) : PL_NO_OFFSET};
}

/* ---- By offset: descend into whatever holds it ---- */

static void descend(pl_buffer *path, const pl_message *message, pl_str bytes, const uint8_t *goal)
{
    size_t seen[PL_MOST_FIELDS] = {0};
    for (const uint8_t *at = bytes.data, *end = at + bytes.size; at < end;) {
        pl_wire_field wire;
        bool is_whole = pl_read_field(&at, end, &wire) == PL_WIRE_OK;
        const pl_field *field = pl_field_of(message, wire.number);
        size_t *index = &seen[field - message->fields];
        if (is_whole && at <= goal) {
            ++*index;
            continue;
        }

        if (field->kind >= PL_FIELD_TEXTS)
            append_item(path, field, *index);
        else if (field->name)
            append_step(path, field);
        if (is_whole && pl_is_decoded(field) && wire.type == PL_WIRE_BYTES && goal >= wire.content)
            descend(path, field->message, pl_field_bytes(&wire), goal);
        return;
    }
}

pl_position pl_locate_offset(pl_str payload, const pl_layout *layout, size_t offset,
                             pl_arena *arena)
{
    pl_buffer path = {.arena = arena};
    descend(&path, layout->root, payload, payload.data + offset);
    return (pl_position){pl_buffer_text(&path), offset};
}
