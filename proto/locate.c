/* These walks recurse only as deep as the layout nests. */
#include "proto/locate.h"

#include <stdlib.h>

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

/* The walk through one dataset. */
typedef struct tally {
    pl_table_set sought; /* the tables that still have queries */
    uint32_t next_row[PL_TABLE_COUNT];
    const pl_query *next[PL_TABLE_COUNT];
    const pl_query *end[PL_TABLE_COUNT];
} tally;

typedef struct search {
    pl_str payload;
    const pl_layout *layout;
    pl_arena *arena;
    const pl_query *later; /* those of the datasets that have not begun */
    const pl_query *end;
    size_t datasets_begun;
    step steps[PL_TABLE_COUNT]; /* outermost first */
    size_t step_count;
} search;

static int compare_queries(const void *left, const void *right)
{
    const pl_query *a = left;
    const pl_query *b = right;
    if (a->dataset != b->dataset)
        return PL_COMPARE(a->dataset, b->dataset);
    if (a->place.table != b->place.table)
        return PL_COMPARE(a->place.table, b->place.table);
    if (a->place.row != b->place.row)
        return PL_COMPARE(a->place.row, b->place.row);
    return PL_COMPARE(a->place.column, b->place.column);
}

static tally begin_dataset(search *s)
{
    tally t = {0};
    for (; s->later < s->end && s->later->dataset == s->datasets_begun; s->later++) {
        pl_table table = s->later->place.table;
        t.next_row[table] = pl_adds_row_zero(s->layout, table);
        if (s->later->place.row < t.next_row[table])
            continue;
        t.sought |= PL_TABLE_BIT(table);
        t.next[table] = t.next[table] ? t.next[table] : s->later;
        t.end[table] = s->later + 1;
    }
    s->datasets_begun++;
    return t;
}

/* Stands for nested datasets in a set of tables. */
#define DATASETS PL_TABLE_BIT(PL_TABLE_COUNT)

static pl_table_set tables_filled_by(const pl_field *field)
{
    if (field->kind == PL_FIELD_DATASETS)
        return DATASETS;
    if (!pl_is_decoded(field))
        return PL_TABLE_BIT(pl_field_table(field)) & PL_ALL_TABLES;

    const pl_message *message = field->message;
    pl_table_set tables = PL_TABLE_BIT(pl_columns[message->inlined].target) & PL_ALL_TABLES;
    for (size_t number = 1; number < message->field_count; number++)
        tables |= tables_filled_by(&message->fields[number]);
    return message->is_part ? tables : tables | PL_TABLE_BIT(message->table);
}

static pl_table_set still_sought(const search *s, const tally *t)
{
    return s->later < s->end ? t->sought | DATASETS : t->sought;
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

/* Adds the steps to the field of a message that holds `column`, if one does, and moves *found there
 * unless it is left out. */
static bool find_cell(search *s, const pl_message *message, pl_str bytes, pl_column column,
                      const uint8_t **found)
{
    for (size_t number = 1; number < message->field_count; number++) {
        const pl_field *field = &message->fields[number];
        bool is_list = field->kind >= PL_FIELD_NUMBERS;
        bool is_it = (is_list ? field->list : field->column) == column;
        if (!is_it && field->kind != PL_FIELD_PART)
            continue;

        pl_str content = {0};
        const uint8_t *start = find_field(bytes, number, is_list, &content);
        const uint8_t *inner = start ? start : *found;
        s->steps[s->step_count++] = (step){field, SIZE_MAX};
        if (is_it || find_cell(s, field->message, content, column, &inner)) {
            *found = inner;
            return true;
        }
        s->step_count--;
    }
    return false;
}

/* What a row was read from. */
typedef struct source {
    const uint8_t *start;      /* NULL for the outermost message */
    const pl_message *message; /* NULL for a row of one value */
    pl_str content;
} source;

static pl_position position_in(search *s, source row, pl_column column)
{
    size_t depth = s->step_count;
    if (row.message && column)
        find_cell(s, row.message, row.content, column, &row.start);

    pl_buffer path = {.arena = s->arena};
    for (const step *next = s->steps; next < s->steps + s->step_count; next++) {
        if (next->index == SIZE_MAX)
            append_step(&path, next->field);
        else
            append_item(&path, next->field, next->index);
    }
    s->step_count = depth;
    return (pl_position){pl_buffer_text(&path),
                         row.start ? (size_t)(row.start - s->payload.data) : PL_NO_OFFSET};
}

static void pass_row(search *s, tally *t, pl_table table, source row)
{
    if (!(t->sought & PL_TABLE_BIT(table)))
        return;
    uint32_t number = t->next_row[table]++;
    const pl_query *first = t->next[table];
    const pl_query *query = first;
    for (; query < t->end[table] && query->place.row == number; query++)
        *query->answer = query > first && query[-1].place.column == query->place.column
                             ? *query[-1].answer
                             : position_in(s, row, query->place.column);
    t->next[table] = query;
    if (query == t->end[table])
        t->sought &= ~PL_TABLE_BIT(table);
}

/* Each number advances the index of the last step. */
static void walk_run(search *s, tally *t, const pl_field *field, pl_str run)
{
    size_t *index = &s->steps[s->step_count - 1].index;
    for (const uint8_t *at = run.data, *end = at + run.size; at < end; ++*index) {
        const uint8_t *start = at;
        uint64_t number;
        if (field->kind == PL_FIELD_FIXEDS && (size_t)(end - at) >= sizeof number)
            at += sizeof number;
        else if (field->kind == PL_FIELD_FIXEDS || pl_read_varint(&at, end, &number) != PL_WIRE_OK)
            break;
        pass_row(s, t, pl_field_table(field), (source){.start = start});
    }
}

static void walk_message(search *s, tally *t, source row);

/* Returns the index of the field's next item. */
static size_t walk_field(search *s, tally *t, step here, const uint8_t *start, pl_str content)
{
    const pl_field *field = here.field;
    s->steps[s->step_count++] = here;
    if (field->kind == PL_FIELD_DATASETS) {
        tally inner = begin_dataset(s);
        walk_message(s, &inner, (source){start, field->message, content});
    } else if (pl_is_decoded(field)) {
        walk_message(s, t, (source){start, field->message, content});
    } else if (pl_is_run(field)) {
        walk_run(s, t, field, content);
    } else {
        pass_row(s, t, pl_field_table(field), (source){.start = start});
    }
    return s->steps[--s->step_count].index + !pl_is_run(field);
}

static void walk_message(search *s, tally *t, source row)
{
    const pl_message *message = row.message;
    if (!message->is_part)
        pass_row(s, t, message->table, row);
    if (message->inlined)
        pass_row(s, t, pl_columns[message->inlined].target, row);

    size_t seen[PL_MOST_FIELDS] = {0};
    pl_table_set fills[PL_MOST_FIELDS] = {0};
    pl_table_set inside = 0;
    for (size_t number = 1; number < message->field_count; number++) {
        fills[number] = tables_filled_by(&message->fields[number]);
        inside |= fills[number];
    }

    pl_str rest = row.content;
    pl_wire_field wire;
    for (const uint8_t *start = rest.data;
         (inside & still_sought(s, t)) && pl_take_field(&rest, &wire); start = rest.data) {
        const pl_field *field = pl_field_of(message, wire.number);
        size_t number = (size_t)(field - message->fields);
        if ((fills[number] & still_sought(s, t)) && pl_field_takes(field, wire.type))
            seen[number] = walk_field(s, t, (step){field, seen[number]}, start,
                                      pl_str_between(wire.content, rest.data));
    }
}

void pl_locate_places(pl_str payload, const pl_layout *layout, pl_query *queries, size_t count,
                      pl_arena *arena)
{
    for (size_t i = 0; i < count; i++)
        *queries[i].answer = (pl_position){"", PL_NO_OFFSET};
    qsort(queries, count, sizeof *queries, compare_queries);
    search s = {payload, layout, arena, .later = queries, .end = queries + count};
    tally outermost = begin_dataset(&s);
    walk_message(&s, &outermost, (source){NULL, layout->root, payload});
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
