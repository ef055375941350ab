/* Joining and splitting samples. Each is one pass for a whole batch, since doing it hit by hit
 * would move the same rows again and again. */
#include "repair/values.h"

static void copy_items(pl_dataset *data, pl_table items, uint32_t *to, pl_span from)
{
    pl_move_rows(data, items, *to, from.start, from.count);
    *to += from.count;
}

/* Gives each heir a new list: its own items, then those of the samples that join it. */
static void join_lists(pl_editor *edit, pl_column column)
{
    pl_dataset *data = edit->data;
    pl_table items = pl_columns[column].target;
    const pl_removal *joins = edit->batch.joins.items;
    pl_span *lists = pl_spans(data, column);
    uint32_t *gained = PL_NEW(edit->scratch, uint32_t, data->samples.count);
    uint32_t *ends = PL_NEW(edit->scratch, uint32_t, data->samples.count);
    for (size_t i = 0; i < edit->batch.joins.count; i++)
        gained[joins[i].heir] += lists[joins[i].row].count;

    PL_EACH_ROW (heir, data->samples) {
        if (gained[heir] == 0)
            continue;
        pl_span own = lists[heir];
        ends[heir] = pl_replace_list(edit, pl_at(column, heir), own.count + gained[heir]).start;
        copy_items(data, items, &ends[heir], own);
    }
    for (size_t i = 0; i < edit->batch.joins.count; i++)
        copy_items(data, items, &ends[joins[i].heir], lists[joins[i].row]);
}

/* Works from the last sample down, so that no row is overwritten before it has moved. The pieces of
 * a sample share its stack and labels. Removals that were logged move with their rows. */
static void split_samples(pl_editor *edit)
{
    pl_dataset *data = edit->data;
    uint32_t count = data->samples.count;
    uint32_t *moved_to = pl_alloc(edit->scratch, (size_t)count + 1, sizeof *moved_to);
    moved_to[0] = 0;
    for (uint32_t row = 0; row < count; row++)
        moved_to[row + 1] =
            moved_to[row] + (edit->batch.splits[row] ? data->samples.values[row].count : 1);
    while (data->samples.count < moved_to[count])
        pl_append_row(data, PL_SAMPLES);

    for (uint32_t row = count; row-- > 0;) {
        for (uint32_t to = moved_to[row + 1]; to-- > moved_to[row];) {
            pl_move_rows(data, PL_SAMPLES, to, row, 1);
            if (!edit->batch.splits[row])
                continue;
            uint32_t piece = to - moved_to[row];
            data->samples.values[to] = (pl_span){data->samples.values[row].start + piece, 1};
            data->samples.timestamps[to] =
                (pl_span){data->samples.timestamps[row].start + piece, 1};
        }
    }

    PL_EACH_ROW (profile, data->profiles) {
        pl_span *samples = &data->profiles.samples[profile];
        uint32_t start = moved_to[samples->start];
        *samples = (pl_span){start, moved_to[samples->start + samples->count] - start};
    }
    for (size_t i = 0; i < edit->batch.log.removals.count; i++) {
        pl_removal *removal = &edit->batch.log.removals.items[i];
        removal->row = removal->table == PL_SAMPLES ? moved_to[removal->row] : removal->row;
    }
}

void pl_reshape_samples(pl_editor *edit)
{
    if (edit->batch.joins.count > 0) {
        join_lists(edit, PL_SAMPLE_TIMESTAMPS);
        if (pl_follows(edit->data, PL_EVENT_VALUES))
            join_lists(edit, PL_SAMPLE_VALUES);
    }
    if (edit->batch.splits)
        split_samples(edit);
}
