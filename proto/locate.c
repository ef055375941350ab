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
    if (field->kind != PL_FIELD_MESSAGE)
        pl_append_format(path, "[%zu]", index);
}

/* ---- By place: count rows just as the decoder opens them ---- */

typedef struct step {
    const pl_field *field;
    size_t index; /* or SIZE_MAX for the field as a whole */
} step;

typedef struct search {
    pl_place place;
    uint32_t next_row; /* of place.table */
    const uint8_t *found;
    step steps[PL_TABLE_COUNT]; /* innermost first */
    size_t step_count;
} search;

static bool opens_row_in(const pl_message *message, pl_table table)
{
    return message->table == table || pl_columns[message->inlined].target == table;
}

static bool adds_rows_to(const pl_field *field, pl_table table)
{
    if (!field->message)
        return pl_field_table(field) == table;
    for (size_t number = 1; number < field->message->field_count; number++)
        if (adds_rows_to(&field->message->fields[number], table))
            return true;
    return opens_row_in(field->message, table);
}

/* Narrows a find from its message to the field that holds the place's column. */
static void find_cell(search *s, const pl_message *message, pl_str bytes)
{
    for (size_t number = 1; s->place.column && number < message->field_count; number++) {
        const pl_field *field = &message->fields[number];
        bool is_list = field->kind >= PL_FIELD_NUMBERS;
        if ((is_list ? field->list : field->column) != s->place.column)
            continue;
        s->steps[s->step_count++] = (step){field, SIZE_MAX};

        const uint8_t *at = bytes.data;
        const uint8_t *end = at + bytes.size;
        pl_wire_field wire;
        for (const uint8_t *start = at; pl_read_field(&at, end, &wire) == PL_WIRE_OK; start = at) {
            if (wire.number == number) {
                s->found = start;
                if (is_list)
                    return;
            }
        }
        return;
    }
}

static bool find_in_run(search *s, pl_str run, size_t *index)
{
    const uint8_t *at = run.data;
    const uint8_t *end = at + run.size;
    uint64_t number;
    for (const uint8_t *start = at; pl_read_varint(&at, end, &number) == PL_WIRE_OK; start = at) {
        if (s->next_row++ == s->place.row) {
            s->found = start;
            return true;
        }
        ++*index;
    }
    return false;
}

static bool find_in_message(search *s, const pl_message *message, const uint8_t *record,
                            pl_str bytes)
{
    if (opens_row_in(message, s->place.table)) {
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

    const uint8_t *at = bytes.data;
    const uint8_t *end = at + bytes.size;
    pl_wire_field wire;
    for (const uint8_t *start = at; pl_read_field(&at, end, &wire) == PL_WIRE_OK; start = at) {
        const pl_field *field = pl_field_of(message, wire.number);
        if (!is_relevant[field - message->fields] || !pl_field_takes(field, wire.type))
            continue;

        size_t *index = &seen[wire.number];
        bool is_run = field->kind <= PL_FIELD_REFS;
        bool is_found;
        if (is_run) {
            is_found = find_in_run(s, pl_str_between(wire.content, at), index);
        } else if (field->message) {
            is_found = find_in_message(s, field->message, start, pl_field_bytes(&wire));
        } else {
            is_found = s->next_row++ == s->place.row;
            s->found = start;
        }
        if (is_found) {
            s->steps[s->step_count++] = (step){field, *index};
            return true;
        }
        *index += !is_run;
    }
    return false;
}

pl_position pl_locate_place(pl_str payload, const pl_layout *layout, pl_place place,
                            pl_arena *arena)
{
    search s = {.place = place, .next_row = pl_adds_row_zero(layout, place.table)};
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
        if (is_whole && field->message && wire.type == PL_WIRE_BYTES && goal >= wire.content)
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
