#include "transform/samples.h"

#include "base/sum.h"
#include "transform/omit.h"

/* What one sample holds for one column. */
typedef struct cell {
    pl_span values; /* if none, each timestamp counts 1 */
    pl_span timestamps;
} cell;

static cell cell_at(const pl_dataset *from, pl_value_column column, uint32_t index)
{
    uint32_t sample = from->profiles.samples[column.profile].start + index;
    pl_span values = from->samples.values[sample];
    if (values.count > 0 &&
        !pl_is_series(from, sample, from->profiles.sample_types[column.profile].count))
        values = (pl_span){values.start + column.position, column.position < values.count};
    return (cell){values, from->samples.timestamps[sample]};
}

static pl_sum total_of(const pl_dataset *from, cell c)
{
    pl_sum total = {.low = c.values.count == 0 ? c.timestamps.count : 0};
    PL_EACH_ITEM (row, c.values)
        pl_sum_add(&total, from->values.value[row]);
    return total;
}

static pl_span copy_numbers(pl_draft *out, pl_column column, const pl_values *from, pl_span rows)
{
    pl_span copies = pl_extend_table(out->data, pl_columns[column].table, rows.count);
    if (rows.count > 0)
        memcpy((int64_t *)pl_cells(out->data, column) + copies.start, from->value + rows.start,
               rows.count * sizeof *from->value);
    return copies;
}

/* Adds a sample with the stack, labels and link of the source's. */
static uint32_t add_sample(pl_copier *copier, uint32_t sample, const pl_tags *defaults)
{
    pl_draft *out = copier->out;
    pl_samples *to = &out->data->samples;
    uint32_t copy = pl_add_row(out, PL_SAMPLES);
    to->stack[copy] = pl_copy_stack(copier, copier->from->samples.stack[sample]);
    pl_ref link = pl_copy_link(copier, copier->from->samples.link[sample]);
    if (link != PL_UNSET)
        to->link[copy] = link;
    pl_read_sample_labels(copier, sample);
    if (defaults)
        pl_list_defaults(out, defaults->items, defaults->count);
    to->labels[copy] = pl_write_labels(out, PL_LABEL_ATTRIBUTE);
    return copy;
}

/* Adds a sample with the stack, labels and link of one that is written. */
static uint32_t add_twin(pl_draft *out, uint32_t twin)
{
    pl_dataset *data = out->data;
    uint32_t copy = pl_add_row(out, PL_SAMPLES);
    pl_ref stack = data->samples.stack[twin];
    if (pl_convention_of(data, PL_STACKS) == PL_INLINED) {
        pl_span frames = data->stacks.frames[stack];
        stack = pl_add_row(out, PL_STACKS);
        data->stacks.frames[stack] = frames;
    }
    data->samples.stack[copy] = stack;
    data->samples.link[copy] = data->samples.link[twin];

    pl_span labels = data->samples.labels[twin];
    pl_span copies = pl_extend_table(out->data, PL_LABELS, labels.count);
    for (uint32_t i = 0; i < labels.count; i++)
        data->labels.attribute[copies.start + i] = data->labels.attribute[labels.start + i];
    data->samples.labels[copy] = copies;
    return copy;
}

/* Gives a sample the totals of the columns' samples at `index`. False if one does not fit. */
static bool set_totals(pl_copier *copier, uint32_t copy, const pl_value_column *columns,
                       uint32_t count, uint32_t index)
{
    pl_dataset *data = copier->out->data;
    pl_span values = pl_extend_table(copier->out->data, PL_VALUES, count);
    data->samples.values[copy] = values;
    bool fits = true;
    for (uint32_t i = 0; i < count; i++) {
        pl_sum total = total_of(copier->from, cell_at(copier->from, columns[i], index));
        fits &= pl_sum_fits_int64(total);
        data->values.value[values.start + i] = (int64_t)total.low;
    }
    return fits;
}

bool pl_write_totals(pl_copier *copier, const pl_value_column *columns, uint32_t count,
                     const pl_tags *defaults)
{
    const pl_dataset *from = copier->from;
    pl_span samples = from->profiles.samples[columns[0].profile];
    uint64_t timestamps = 0;
    PL_EACH_ITEM (sample, samples) {
        uint32_t index = sample - samples.start;
        if (!set_totals(copier, add_sample(copier, sample, defaults), columns, count, index))
            return false;
        timestamps += from->samples.timestamps[sample].count;
        for (uint32_t i = 1; i < count && columns[i].profile != columns[0].profile; i++) {
            uint32_t other = from->profiles.samples[columns[i].profile].start + index;
            timestamps += from->samples.timestamps[other].count;
            if (from->samples.link[other] != from->samples.link[sample])
                pl_copy_link(copier, from->samples.link[other]);
        }
    }
    pl_omit(copier->out->omissions, PL_OMITTED_TIMESTAMPS, timestamps);
    return true;
}

pl_span pl_write_rows(pl_copier *copier, const pl_value_column *columns, uint32_t count)
{
    pl_draft *out = copier->out;
    const pl_dataset *from = copier->from;
    pl_samples *to = &out->data->samples;
    pl_span samples = from->profiles.samples[columns[0].profile];
    uint32_t start = to->count;
    PL_EACH_ITEM (sample, samples) {
        uint32_t copy = add_sample(copier, sample, NULL);
        cell c = cell_at(from, columns[0], sample - samples.start);
        if (c.values.count <= 1) {
            set_totals(copier, copy, columns, count, sample - samples.start);
            to->timestamps[copy] = copy_numbers(out, PL_TIMESTAMP, &from->timestamps, c.timestamps);
            continue;
        }
        for (uint32_t i = 0; i < c.values.count; i++) {
            copy = i == 0 ? copy : add_twin(out, copy);
            pl_span timestamp = {c.timestamps.start + i, i < c.timestamps.count};
            to->values[copy] =
                copy_numbers(out, PL_VALUE, &from->values, (pl_span){c.values.start + i, 1});
            to->timestamps[copy] = copy_numbers(out, PL_TIMESTAMP, &from->timestamps, timestamp);
        }
    }
    return pl_rows_since(out, PL_SAMPLES, start);
}

/* Whether a cell says no more than that each of its timestamps counts 1. */
static bool is_count(const pl_dataset *from, cell c)
{
    return c.timestamps.count > 0 &&
           (c.values.count == 0 ||
            (c.values.count == 1 && from->values.value[c.values.start] == c.timestamps.count));
}

/* Whether a column of totals is best written as timestamps alone: all its cells are counts, and not
 * all can stay as they are. */
static bool is_column_of_counts(const pl_dataset *from, pl_value_column column)
{
    bool must_change = false;
    for (uint32_t index = 0; index < from->profiles.samples[column.profile].count; index++) {
        cell c = cell_at(from, column, index);
        if (!is_count(from, c))
            return false;
        must_change |= c.values.count != c.timestamps.count;
    }
    return must_change;
}

static pl_span add_ones(pl_draft *out, uint32_t count)
{
    pl_span values = pl_extend_table(out->data, PL_VALUES, count);
    PL_EACH_ITEM (row, values)
        out->data->values.value[row] = 1;
    return values;
}

pl_span pl_write_events(pl_copier *copier, pl_value_column column, pl_span twins)
{
    pl_draft *out = copier->out;
    const pl_dataset *from = copier->from;
    pl_samples *to = &out->data->samples;
    pl_span samples = from->profiles.samples[column.profile];
    bool are_events = pl_follows(from, PL_EVENT_VALUES);
    bool are_counts = !are_events && is_column_of_counts(from, column);
    uint32_t start = to->count;
    for (uint32_t index = 0; index < samples.count; index++) {
        uint32_t copy = twins.count > 0 ? add_twin(out, twins.start + index)
                                        : add_sample(copier, samples.start + index, NULL);
        cell c = cell_at(from, column, index);
        if (are_counts) {
            /* The timestamps say it all. */
        } else if (!are_events && is_count(from, c)) {
            to->values[copy] = add_ones(out, c.timestamps.count);
        } else {
            to->values[copy] = copy_numbers(out, PL_VALUE, &from->values, c.values);
            /* How a total was spread over its timestamps is not known. */
            if (c.values.count > 0 && c.values.count != c.timestamps.count) {
                pl_omit(out->omissions, PL_OMITTED_TIMESTAMPS, c.timestamps.count);
                c.timestamps.count = 0;
            }
        }
        to->timestamps[copy] = copy_numbers(out, PL_TIMESTAMP, &from->timestamps, c.timestamps);
    }
    return pl_rows_since(out, PL_SAMPLES, start);
}
