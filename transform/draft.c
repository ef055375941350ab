#include "transform/draft.h"

static pl_ref add_string(pl_draft *out, pl_str text)
{
    uint32_t row = pl_add_row(out, PL_STRINGS);
    out->data->strings.text[row] = text;
    return row;
}

pl_draft *pl_new_draft(const pl_dialect *dialect, bool merges, pl_omissions *omissions,
                       pl_arena *arena)
{
    pl_draft *out = PL_NEW(arena, pl_draft, 1);
    out->data = PL_NEW(arena, pl_dataset, 1);
    out->arena = arena;
    out->omissions = omissions;
    out->merges = merges;
    out->words.arena = out->tag_numbers.arena = out->repeats.arena = arena;
    out->bytes.arena = out->inlined.arena = arena;
    PL_PUSH(arena, out->word_states) = (pl_word_state){0};

    pl_init_dataset(out->data, dialect, arena);
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        out->rows[table].arena = arena;
        out->data->state[table].renumber = dialect->conventions[table] == PL_BY_ID;
        if (pl_tables[table].is_dictionary)
            pl_clear_row(out->data, table, pl_add_row(out, table));
    }
    return out;
}

/* It recurses only as deep as the schema's lists nest. */
static void describe_row(pl_buffer *key, const pl_dataset *data, pl_table table, uint32_t row)
{
    PL_EACH_COLUMN (column, table) {
        const pl_column_info *info = &pl_columns[column];
        if (!pl_has(data, column))
            continue;
        if (info->type != PL_CELL_SPAN) {
            const uint8_t *cells = pl_cells(data, column);
            pl_append(key, pl_key_of(cells + (size_t)row * info->width, info->width));
            continue;
        }
        pl_span items = pl_spans(data, column)[row];
        pl_append(key, pl_key_of(&items.count, sizeof items.count));
        PL_EACH_ITEM (item, items)
            describe_row(key, data, info->target, item);
    }
}

pl_ref pl_settle_row(pl_draft *out, pl_table table)
{
    pl_dataset *data = out->data;
    uint32_t row = pl_row_count(data, table) - 1;
    if (!out->merges)
        return row;
    describe_row(pl_fresh_bytes(out), data, table, row);
    pl_ref first = pl_number(&out->rows[table], pl_buffer_bytes(&out->bytes));
    if (first == row)
        return row;

    PL_EACH_COLUMN (column, table)
        if (pl_columns[column].type == PL_CELL_SPAN)
            *pl_row_counter(data, pl_columns[column].target) -= pl_spans(data, column)[row].count;
    pl_clear_row(data, table, row);
    --*pl_row_counter(data, table);
    return first;
}

pl_word pl_word_of(pl_draft *out, pl_str text)
{
    if (text.size == 0)
        return 0;
    pl_word word = pl_number(&out->words, text);
    if (word == out->word_states.count)
        PL_PUSH(out->arena, out->word_states) = (pl_word_state){0};
    return word;
}

pl_ref pl_string_of(pl_draft *out, pl_word word)
{
    pl_word_state *state = pl_state_of(out, word);
    if (word != 0 && state->string == PL_UNSET)
        state->string = add_string(out, pl_word_text(out, word));
    return state->string;
}

pl_ref pl_second_blank(pl_draft *out)
{
    if (out->second_blank == PL_UNSET)
        out->second_blank = add_string(out, (pl_str){0});
    return out->second_blank;
}

pl_str pl_keep_text(pl_draft *out, pl_str text)
{
    if (text.size == 0)
        return (pl_str){0};
    return pl_copy_str(out->arena, text);
}
