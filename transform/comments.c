#include "transform/comments.h"

#include "model/attribute.h"
#include "model/flamegraph.h"
#include "repair/edit.h"
#include "transform/any.h"

/* ---- Adding ---- */

typedef struct commenting {
    pl_editor edit;
    const pl_str *lines;
    uint32_t count;
    /* For each attribute that holds comments, the one that has the lines too. Row 0 is for none. */
    pl_ref *successors;
} commenting;

/* Returns the first of the new rows. */
static uint32_t extend_list(pl_editor *edit, pl_place place, uint32_t extra)
{
    pl_span old = pl_spans(edit->data, place.column)[place.row];
    pl_span list = pl_replace_list(edit, place, old.count + extra);
    pl_move_rows(edit->data, pl_columns[place.column].target, list.start, old.start, old.count);
    return list.start + old.count;
}

static void add_to_field(commenting *c, uint32_t profile)
{
    uint32_t first = extend_list(&c->edit, pl_at(PL_PROFILE_COMMENTS, profile), c->count);
    for (uint32_t i = 0; i < c->count; i++)
        pl_set_text(&c->edit, pl_at(PL_COMMENT_TEXT, first + i), c->lines[i]);
}

static void put_line(pl_buffer *out, pl_str line)
{
    size_t item = pl_open_length(out, PL_ANY_ITEM);
    pl_put_bytes(out, PL_ANY_STRING, line);
    pl_close_length(out, item);
}

/* An array of the comments that `old` has, then the lines. Its data is NULL if `old` has something
 * other than comments. */
static pl_str longer_value(const commenting *c, pl_ref old)
{
    const pl_dataset *data = c->edit.data;
    pl_buffer spelt = {.arena = c->edit.scratch};
    if (old != PL_UNSET)
        pl_append_value(&spelt, data, pl_attribute_value(data, old), true);
    pl_any had = pl_parse_any(pl_buffer_bytes(&spelt));

    pl_buffer value = {.arena = data->arena};
    size_t array = pl_open_length(&value, PL_ANY_ARRAY);
    if (had.kind == PL_ANY_ARRAY)
        pl_append(&value, had.content);
    else if (had.kind == PL_ANY_STRING && had.content.size > 0)
        put_line(&value, had.content);
    else if (had.kind > PL_ANY_STRING)
        return (pl_str){0};
    for (uint32_t i = 0; i < c->count; i++)
        put_line(&value, c->lines[i]);
    pl_close_length(&value, array);
    return pl_buffer_bytes(&value);
}

static pl_ref successor_of(commenting *c, pl_ref old)
{
    pl_dataset *data = c->edit.data;
    pl_str value = c->successors[old] ? (pl_str){0} : longer_value(c, old);
    if (value.data) {
        pl_ref row = c->successors[old] = pl_append_row(data, PL_ATTRIBUTES);
        data->attributes.value[row] = value;
        pl_set_text(&c->edit, pl_at(PL_ATTRIBUTE_KEY, row), pl_str_of(PL_KEY_PPROF_COMMENT));
    }
    return c->successors[old];
}

static bool add_to_attribute(commenting *c, uint32_t profile)
{
    pl_dataset *data = c->edit.data;
    uint32_t label = PL_NO_ROW;
    pl_ref old = PL_UNSET;
    PL_EACH_ITEM (row, data->profiles.labels[profile]) {
        pl_ref attribute = pl_row_of(data->header_labels.attribute[row]);
        if (pl_str_is(pl_attribute_key(data, attribute), PL_KEY_PPROF_COMMENT)) {
            label = row;
            old = attribute;
        }
    }
    pl_ref successor = successor_of(c, old);
    if (successor == PL_UNSET)
        return false;
    if (label == PL_NO_ROW)
        label = extend_list(&c->edit, pl_at(PL_PROFILE_LABELS, profile), 1);
    data->header_labels.attribute[label] = successor;
    return true;
}

/* Removes those of the first `count` attributes that have a successor, and now no user. */
static void drop_superseded(commenting *c, uint32_t count)
{
    if (count <= 1)
        return;
    const bool *is_used = pl_used_rows(c->edit.data, c->edit.scratch).rows[PL_ATTRIBUTES];
    for (uint32_t row = 1; row < count; row++)
        if (c->successors[row] && !is_used[row])
            pl_drop_row(&c->edit, PL_ATTRIBUTES, row);
}

bool pl_add_comments(pl_dataset *data, const pl_str *lines, uint32_t count, pl_arena *scratch)
{
    bool has_field = pl_has(data, PL_PROFILE_COMMENTS);
    if (pl_is_call_tree(data) || (!has_field && !pl_has(data, PL_PROFILE_LABELS)))
        return false;
    uint32_t attributes = has_field ? 0 : data->attributes.count;
    commenting c = {
        {.data = data, .scratch = scratch}, lines, count, PL_NEW(scratch, pl_ref, attributes)};
    bool has_added = false;
    PL_EACH_ROW (profile, data->profiles) {
        if (has_field)
            add_to_field(&c, profile);
        has_added |= has_field || add_to_attribute(&c, profile);
    }
    drop_superseded(&c, attributes);
    pl_apply_fixes(&c.edit, NULL, 0);
    return has_added;
}

/* ---- Removing ---- */

enum {
    MOST_STEPS = 1 << 26, /* of the search in one dataset */
};

typedef struct search {
    pl_editor edit;
    const pl_numbering *texts;
    pl_numbering *lines;
    PL_VECTOR(size_t) sizes; /* that the texts have, each once */
    uint64_t steps;
    uint64_t dropped;
} search;

static bool is_in_word(uint8_t byte)
{
    return pl_is_digit(byte) || pl_is_letter(byte);
}

static bool splits_no_word(pl_str line, size_t at)
{
    return at == 0 || at == line.size || !is_in_word(line.data[at - 1]) ||
           !is_in_word(line.data[at]);
}

static bool starts_quotation(search *s, pl_str line, size_t start)
{
    s->steps += s->sizes.count;
    for (size_t i = 0; i < s->sizes.count && s->steps <= MOST_STEPS; i++) {
        size_t size = s->sizes.items[i];
        if (size > line.size - start || !splits_no_word(line, start + size))
            continue;
        s->steps += size;
        if (pl_find_number(s->texts, (pl_str){line.data + start, size}))
            return true;
    }
    return false;
}

/* A line that there is no time to search may quote anything, so it goes too. */
static bool must_go(search *s, pl_str line)
{
    if (pl_str_starts_with(line, PL_ANNOTATION))
        return false;
    for (size_t at = 0; at < line.size; at++) {
        if ((splits_no_word(line, at) && starts_quotation(s, line, at)) ||
            ++s->steps > MOST_STEPS) {
            pl_number_in_place(s->lines, line);
            s->dropped++;
            return true;
        }
    }
    return false;
}

static void sift_attribute(search *s, uint32_t row)
{
    pl_dataset *data = s->edit.data;
    pl_buffer spelt = {.arena = s->edit.scratch};
    pl_append_value(&spelt, data, pl_attribute_value(data, row), true);
    pl_any had = pl_parse_any(pl_buffer_bytes(&spelt));

    uint64_t earlier = s->dropped;
    pl_buffer value = {.arena = data->arena};
    size_t array = pl_open_length(&value, PL_ANY_ARRAY);
    if (had.kind == PL_ANY_STRING && !must_go(s, had.content))
        return;
    for (pl_str item; had.kind == PL_ANY_ARRAY && pl_take_item(&had.content, &item);) {
        pl_any line = pl_parse_any(item);
        if (line.kind != PL_ANY_STRING || !must_go(s, line.content))
            pl_put_bytes(&value, PL_ANY_ITEM, item);
    }
    pl_close_length(&value, array);
    if (s->dropped == earlier)
        return;
    data->attributes.value[row] = pl_buffer_bytes(&value);
    PL_EACH_ITEM (item, data->attributes.embedded[row])
        pl_drop_row(&s->edit, PL_EMBEDDED, item);
}

uint64_t pl_drop_quoting_comments(pl_dataset *data, const pl_numbering *texts, pl_numbering *lines,
                                  pl_arena *scratch)
{
    if (texts->keys.count == 0)
        return 0;
    search s = {.edit = {.data = data, .scratch = scratch}, .texts = texts, .lines = lines};
    pl_map seen = pl_map_new(scratch, 0);
    for (size_t i = 0; i < texts->keys.count; i++) {
        size_t size = texts->keys.items[i].size;
        if (pl_map_add(&seen, size, (uint32_t)i + 1) == i + 1)
            PL_PUSH(scratch, s.sizes) = size;
    }

    PL_EACH_ROW (row, data->comments)
        if (must_go(&s, pl_text(data, data->comments.text[row])))
            pl_drop_row(&s.edit, PL_COMMENTS, row);
    if (pl_has(data, PL_ATTRIBUTE_VALUE))
        PL_EACH_ENTRY (row, data->attributes)
            if (pl_str_is(pl_attribute_key(data, row), PL_KEY_PPROF_COMMENT))
                sift_attribute(&s, row);
    if (s.dropped > 0)
        pl_apply_fixes(&s.edit, NULL, 0);
    return s.dropped;
}
