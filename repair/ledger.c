#include "repair/ledger.h"

static pl_accounts open_accounts(const pl_dataset *data, uint32_t profile, pl_arena *arena)
{
    pl_span samples = data->profiles.samples[profile];
    uint32_t types = data->profiles.sample_types[profile].count;
    uint32_t count = PL_MAX(types, 1);
    PL_EACH_ITEM (sample, samples)
        count = PL_MAX(count,
                       pl_is_series(data, sample, types) ? 1 : data->samples.values[sample].count);

    pl_account *columns = PL_NEW(arena, pl_account, count);
    PL_EACH_ITEM (sample, samples) {
        pl_entries entries = pl_entries_of(data, sample, types);
        for (uint32_t i = 0; i < entries.count; i++) {
            pl_sum_add(&columns[i * entries.stride].before, pl_entry(&entries, i));
            pl_sum_add_magnitude(&columns[i * entries.stride].weight, pl_entry(&entries, i));
        }
    }
    for (uint32_t type = 0; type < count; type++)
        columns[type].expected = columns[type].before;
    return (pl_accounts){columns, count, 0};
}

pl_ledger pl_open_ledger(const pl_document *document, pl_arena *arena)
{
    pl_ledger ledger = {0};
    for (size_t i = 0; i < document->dataset_count; i++) {
        PL_EACH_ROW (profile, document->datasets[i].profiles) {
            pl_accounts accounts = open_accounts(&document->datasets[i], profile, arena);
            accounts.position = ledger.count;
            PL_PUSH(arena, ledger) = accounts;
        }
    }
    return ledger;
}
