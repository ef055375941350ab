/* Edits of rows and references. Those of values are in values.c. */
#include "repair/edit.h"

#include "base/hash.h"
#include "model/equal.h"
#include "model/flamegraph.h"
#include "model/link.h"
#include "repair/values.h"

void pl_apply_fixes(pl_editor *edit, const pl_pending_fix *fixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fixes[i].fix->apply(edit, fixes[i].hit);
    pl_book_losses(edit);
    pl_reshape_samples(edit);
    pl_close_accounts(edit);
    pl_compact(edit->data, &edit->batch.log, edit->scratch);
    edit->batch = (pl_batch){0};
}

/* The row that holds `text`: an earlier one if there is one, else `candidate`, which is entered. */
static pl_ref enter_string(pl_editor *edit, pl_str text, pl_ref candidate)
{
    for (uint64_t key = pl_hash_bytes(edit->batch.strings.seed, text);; key++) {
        pl_ref row = pl_map_add(&edit->batch.strings, key, candidate);
        if (row == candidate || pl_str_equal(edit->data->strings.text[row], text))
            return row;
    }
}

pl_ref pl_intern(pl_editor *edit, pl_str text)
{
    pl_dataset *data = edit->data;
    if (text.size == 0)
        return PL_UNSET;
    if (!edit->batch.strings.slots) {
        edit->batch.strings = pl_map_new(edit->scratch, data->strings.count);
        PL_EACH_ENTRY (row, data->strings)
            enter_string(edit, data->strings.text[row], row);
    }

    pl_ref row = enter_string(edit, text, data->strings.count);
    if (row == data->strings.count) {
        pl_append_row(data, PL_STRINGS);
        data->strings.text[row] = pl_copy_str(data->arena, text);
    }
    return row;
}

void pl_set_text(pl_editor *edit, pl_place place, pl_str text)
{
    if (!pl_has(edit->data, place.column))
        return;
    if (pl_columns[place.column].type == PL_CELL_TEXT) {
        text = pl_copy_str(edit->data->arena, text);
        ((pl_str *)pl_cells(edit->data, place.column))[place.row] = text;
        return;
    }
    pl_ref string = pl_intern(edit, text);
    pl_refs(edit->data, place.column)[place.row] = string;
}

static pl_ref add_entry(pl_dataset *data, pl_table table)
{
    data->state[table].renumber = true;
    return pl_append_row(data, table);
}

pl_ref pl_unknown_function(pl_editor *edit)
{
    if (edit->batch.unknown_function)
        return edit->batch.unknown_function;

    pl_functions *functions = &edit->data->functions;
    pl_ref name = pl_intern(edit, pl_str_of(PL_UNKNOWN_NAME));
    pl_ref row = functions->count - 1;
    if (functions->name[row] != name || functions->filename[row] != PL_UNSET) {
        row = add_entry(edit->data, PL_FUNCTIONS);
        functions->name[row] = name;
        functions->system_name[row] = name;
    }
    edit->batch.unknown_function = row;
    return row;
}

pl_ref pl_unknown_location(pl_editor *edit)
{
    if (edit->batch.unknown_location)
        return edit->batch.unknown_location;

    pl_dataset *data = edit->data;
    pl_ref function = pl_unknown_function(edit);
    pl_ref row = data->locations.count - 1;
    if (pl_leaf_function(data, row) != function || data->locations.lines[row].count != 1 ||
        data->locations.address[row] != 0 || data->locations.mapping[row] != PL_UNSET) {
        row = add_entry(data, PL_LOCATIONS);
        pl_span lines = pl_replace_list(edit, pl_at(PL_LOCATION_LINES, row), 1);
        data->lines.function[lines.start] = function;
    }
    edit->batch.unknown_location = row;
    return row;
}

pl_span pl_replace_list(pl_editor *edit, pl_place place, uint32_t count)
{
    pl_table items = pl_columns[place.column].target;
    pl_span list = {pl_row_count(edit->data, items), count};
    for (uint32_t i = 0; i < count; i++)
        pl_append_row(edit->data, items);

    pl_span *cell = &pl_spans(edit->data, place.column)[place.row];
    if (cell->count > 0)
        edit->batch.log.orphaned |= PL_TABLE_BIT(items);
    *cell = list;
    return list;
}

void pl_drop_row(pl_editor *edit, pl_table table, uint32_t row)
{
    pl_merge_row(edit, table, row, PL_UNSET);
}

void pl_merge_row(pl_editor *edit, pl_table table, uint32_t row, pl_ref heir)
{
    PL_PUSH(edit->scratch, edit->batch.log.removals) = (pl_removal){table, row, heir};
}

void pl_hoist_row(pl_editor *edit, pl_table table, uint32_t row, uint32_t to)
{
    pl_dataset *data = edit->data;
    uint32_t spare = add_entry(data, table);
    pl_move_rows(data, table, spare, row, 1);
    pl_move_rows(data, table, to + 1, to, row - to);
    pl_move_rows(data, table, to, spare, 1);
    --*pl_row_counter(data, table);

    PL_EACH_REFERRER (column, data, table) {
        pl_ref *refs = pl_refs(data, column);
        for (uint32_t user = 0; user < pl_cell_count(data, column); user++)
            refs[user] =
                refs[user] == row ? to : refs[user] + (refs[user] >= to && refs[user] < row);
    }
}

void pl_insert_null_row(pl_editor *edit, pl_table table)
{
    uint32_t count = pl_append_row(edit->data, table);
    pl_move_rows(edit->data, table, 1, 0, count);
    pl_clear_row(edit->data, table, 0);
    pl_relink_by_position(edit, table, 1);
}

void pl_relink_by_position(pl_editor *edit, pl_table table, uint64_t first)
{
    pl_dataset *data = edit->data;
    uint32_t entries = pl_row_count(data, table) - 1;
    PL_EACH_REFERRER (column, data, table) {
        pl_ref *refs = pl_refs(data, column);
        for (uint32_t user = 0; user < pl_cell_count(data, column); user++) {
            uint64_t written = pl_written(data, table, refs[user]);
            if (written != 0 && written >= first && written - first < entries)
                refs[user] = (pl_ref)(written - first + 1);
        }
    }
    data->state[table].renumber = true;
}

static void shed_rows(pl_editor *edit, pl_table table, const uint32_t *firsts, bool *is_used)
{
    uint32_t count = pl_row_count(edit->data, table);
    for (uint32_t row = 1; row < count; row++)
        is_used[firsts[row]] |= is_used[row];
    for (uint32_t row = 1; row < count; row++)
        if (firsts[row] != row || !is_used[row])
            pl_merge_row(edit, table, row, is_used[firsts[row]] ? firsts[row] : PL_UNSET);
    edit->data->state[table].renumber = true;
}

void pl_shed_waste(pl_editor *edit)
{
    pl_dataset *data = edit->data;
    for (size_t i = 0; i < edit->batch.log.removals.count; i++) {
        pl_removal removal = edit->batch.log.removals.items[i];
        if (removal.table == PL_SAMPLES) {
            data->samples.stack[removal.row] = PL_UNSET;
            data->samples.labels[removal.row] = (pl_span){0};
        }
    }
    pl_marks used = pl_used_rows(data, edit->scratch);
    pl_equality equality = {.data = data, .arena = edit->scratch};
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        if (pl_can_shed_rows(data, table))
            shed_rows(edit, table, pl_first_equal(&equality, table), used.rows[table]);
}

void pl_total_sample(pl_editor *edit, uint32_t sample)
{
    pl_dataset *data = edit->data;
    pl_span *values = &data->samples.values[sample];
    if (values->count == 0)
        return;
    uint64_t total = 0; /* a partial sum may wrap */
    PL_EACH_ITEM (row, *values)
        total += (uint64_t)data->values.value[row];
    data->values.value[values->start] = (int64_t)total;
    values->count = 1;
    edit->batch.log.orphaned |= PL_TABLE_BIT(PL_VALUES);
    pl_replace_list(edit, pl_at(PL_SAMPLE_TIMESTAMPS, sample), 0);
}

void pl_fix_by_unsetting(pl_editor *edit, pl_hit hit)
{
    pl_table target = pl_columns[hit.place.column].target;
    if (pl_columns[hit.place.column].type == PL_CELL_TEXT) {
        pl_set_text(edit, hit.place, (pl_str){0});
        return;
    }
    /* Where nothing can be left out, a blank entry has to mean none. */
    bool is_optional = target == PL_MAPPINGS || target == PL_LINKS;
    if (is_optional && pl_follows(edit->data, PL_NO_PRESENCE) &&
        pl_row_count(edit->data, target) > 1 && !edit->batch.stand_in)
        edit->batch.stand_in = add_entry(edit->data, target);
    pl_fix_by_hint(edit, (pl_hit){hit.place, is_optional ? edit->batch.stand_in : 0});
}

void pl_fix_by_hint(pl_editor *edit, pl_hit hit)
{
    pl_column column = hit.place.column;
    assert(column != PL_VALUE);
    if (pl_columns[column].type == PL_CELL_NUMBER)
        ((uint64_t *)pl_cells(edit->data, column))[hit.place.row] = hit.hint;
    else
        pl_refs(edit->data, column)[hit.place.row] = (pl_ref)hit.hint;
}

void pl_fix_by_merging(pl_editor *edit, pl_hit hit)
{
    pl_merge_row(edit, hit.place.table, hit.place.row, (pl_ref)hit.hint);
}

static pl_ref unknown_stack(pl_editor *edit)
{
    if (!edit->batch.stand_in) {
        pl_ref location = pl_unknown_location(edit);
        edit->batch.stand_in = add_entry(edit->data, PL_STACKS);
        pl_span frames = pl_replace_list(edit, pl_at(PL_STACK_FRAMES, edit->batch.stand_in), 1);
        edit->data->frames.location[frames.start] = location;
    }
    return edit->batch.stand_in;
}

void pl_fix_by_unknown_frame(pl_editor *edit, pl_hit hit)
{
    pl_table target = pl_columns[hit.place.column].target;
    if (target == PL_STACKS)
        hit.hint = unknown_stack(edit);
    else
        hit.hint = target == PL_LOCATIONS ? pl_unknown_location(edit) : pl_unknown_function(edit);
    pl_fix_by_hint(edit, hit);
    if (target == PL_LOCATIONS && pl_is_call_tree(edit->data))
        edit->data->stacks.line[hit.place.row + 1] = 0;
}
