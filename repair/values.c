#include "repair/values.h"

/* The accounts of the profile that a sample is in. Profiles hold their samples in order. */
static pl_account *accounts_of(const pl_editor *edit, uint32_t sample)
{
    const pl_profiles *profiles = &edit->data->profiles;
    uint32_t low = 0;
    for (uint32_t high = profiles->count - 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        pl_span samples = profiles->samples[middle];
        if (sample < samples.start + samples.count)
            high = middle;
        else
            low = middle + 1;
    }
    return edit->accounts[low].columns;
}

void pl_lose_through(pl_editor *edit, pl_table table, uint32_t row)
{
    bool **marks = &edit->batch.losses.rows[table];
    if (!*marks)
        *marks = PL_NEW(edit->scratch, bool, pl_row_count(edit->data, table));
    (*marks)[row] = true;
}

void pl_book_losses(pl_editor *edit)
{
    const pl_dataset *data = edit->data;
    pl_mark_users(data, &edit->batch.losses, edit->scratch);
    const bool *touched = edit->batch.losses.rows[PL_SAMPLES];
    if (!touched)
        return;
    if (!edit->is_lost)
        edit->is_lost = PL_NEW(data->arena, bool, edit->samples_read);

    PL_EACH_ROW (sample, data->samples) {
        bool *is_lost = &edit->is_lost[pl_origin(data, PL_SAMPLES, sample)];
        if (!touched[sample] || *is_lost)
            continue;
        *is_lost = true;
        pl_account *accounts = accounts_of(edit, sample);
        for (uint32_t type = 0; type < data->samples.values[sample].count; type++)
            pl_sum_add_magnitude(&accounts[type].lost, pl_sample_value(data, sample, type));
    }
}

void pl_drop_sample(pl_editor *edit, uint32_t sample)
{
    pl_account *accounts = accounts_of(edit, sample);
    for (uint32_t type = 0; type < edit->data->samples.values[sample].count; type++)
        pl_sum_subtract(&accounts[type].expected, pl_sample_value(edit->data, sample, type));
    pl_lose_through(edit, PL_SAMPLES, sample);
    pl_drop_row(edit, PL_SAMPLES, sample);
}

void pl_merge_sample(pl_editor *edit, uint32_t sample, uint32_t heir)
{
    pl_dataset *data = edit->data;
    pl_span sums = data->samples.values[heir];
    assert(sums.count == data->samples.values[sample].count);
    for (uint32_t type = 0; type < sums.count; type++)
        data->values.value[sums.start + type] += pl_sample_value(data, sample, type);
    pl_drop_row(edit, PL_SAMPLES, sample);
}

void pl_correct_value(pl_editor *edit, uint32_t sample, uint32_t type, int64_t value)
{
    int64_t *cell = &edit->data->values.value[edit->data->samples.values[sample].start + type];
    pl_sum *expected = &accounts_of(edit, sample)[type].expected;
    pl_sum_subtract(expected, *cell);
    pl_sum_add(expected, value);
    *cell = value;
}

void pl_fix_by_dropping_sample(pl_editor *edit, pl_hit hit)
{
    pl_drop_sample(edit, hit.place.row);
}
