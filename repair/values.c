#include "repair/values.h"

/* A sample's entries, and the accounts of its profile. Profiles hold their samples in order. */
static pl_account *accounts_of(const pl_editor *edit, uint32_t sample, pl_entries *entries)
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
    *entries = pl_entries_of(edit->data, sample, profiles->sample_types[low].count);
    return edit->accounts[low].columns;
}

void pl_lose_through(pl_editor *edit, pl_table table, uint32_t row)
{
    bool **marks = &edit->batch.losses.rows[table];
    if (!*marks)
        *marks = PL_NEW(edit->scratch, bool, pl_row_count(edit->data, table));
    (*marks)[row] = true;
}

/* Books a sample's weight as it is now, unless it has been. */
static void book_loss(pl_editor *edit, uint32_t sample)
{
    if (!edit->is_lost)
        edit->is_lost = PL_NEW(edit->data->arena, bool, edit->samples_read);
    bool *is_lost = &edit->is_lost[pl_origin(edit->data, PL_SAMPLES, sample)];
    if (*is_lost)
        return;
    *is_lost = true;
    pl_entries entries;
    pl_account *accounts = accounts_of(edit, sample, &entries);
    for (uint32_t i = 0; i < entries.count; i++)
        pl_sum_add_magnitude(&accounts[i * entries.stride].lost, pl_entry(&entries, i));
}

void pl_book_losses(pl_editor *edit)
{
    pl_mark_users(edit->data, &edit->batch.losses, edit->scratch);
    const bool *touched = edit->batch.losses.rows[PL_SAMPLES];
    for (uint32_t sample = 0; touched && sample < edit->data->samples.count; sample++)
        if (touched[sample])
            book_loss(edit, sample);
}

void pl_drop_sample(pl_editor *edit, uint32_t sample)
{
    pl_entries entries;
    pl_account *accounts = accounts_of(edit, sample, &entries);
    for (uint32_t i = 0; i < entries.count; i++)
        pl_sum_subtract(&accounts[i * entries.stride].expected, pl_entry(&entries, i));
    pl_lose_through(edit, PL_SAMPLES, sample);
    pl_drop_row(edit, PL_SAMPLES, sample);
}

void pl_drop_empty_profile(pl_editor *edit, uint32_t profile)
{
    if (!edit->batch.empty_profiles)
        edit->batch.empty_profiles = PL_NEW(edit->scratch, bool, edit->data->profiles.count);
    edit->batch.empty_profiles[profile] = true;
    pl_drop_row(edit, PL_PROFILES, profile);
}

void pl_close_accounts(pl_editor *edit)
{
    if (!edit->batch.empty_profiles)
        return;
    size_t kept = 0;
    PL_EACH_ROW (profile, edit->data->profiles)
        if (!edit->batch.empty_profiles[profile])
            edit->accounts[kept++] = edit->accounts[profile];
    edit->ledger->count = kept;
}

void pl_merge_sample(pl_editor *edit, uint32_t sample, uint32_t heir)
{
    pl_dataset *data = edit->data;
    bool has_timestamps = data->samples.timestamps[sample].count > 0;
    if (has_timestamps)
        PL_PUSH(edit->scratch, edit->batch.joins) = (pl_removal){PL_SAMPLES, sample, heir};
    if (!has_timestamps || !pl_follows(data, PL_EVENT_VALUES)) {
        pl_span sums = data->samples.values[heir];
        assert(sums.count == data->samples.values[sample].count);
        for (uint32_t type = 0; type < sums.count; type++)
            data->values.value[sums.start + type] += pl_sample_value(data, sample, type);
    }
    pl_drop_row(edit, PL_SAMPLES, sample);
}

void pl_split_sample(pl_editor *edit, uint32_t sample)
{
    if (!edit->batch.splits)
        edit->batch.splits = PL_NEW(edit->scratch, bool, edit->data->samples.count);
    edit->batch.splits[sample] = true;
}

void pl_correct_value(pl_editor *edit, uint32_t sample, uint32_t index, int64_t value)
{
    int64_t *cell = &edit->data->values.value[edit->data->samples.values[sample].start + index];
    pl_entries entries;
    pl_account *accounts = accounts_of(edit, sample, &entries);
    pl_sum_subtract(&accounts[index * entries.stride].expected, *cell);
    pl_sum_add(&accounts[index * entries.stride].expected, value);
    *cell = value;
}

void pl_overwrite_value(pl_editor *edit, uint32_t sample, uint32_t index, int64_t value)
{
    book_loss(edit, sample);
    pl_correct_value(edit, sample, index, value);
}

void pl_fix_by_dropping_sample(pl_editor *edit, pl_hit hit)
{
    pl_drop_sample(edit, hit.place.row);
}
