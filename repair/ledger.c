#include "repair/ledger.h"

static pl_accounts open_accounts(const pl_dataset *data, uint32_t profile, pl_arena *arena)
{
    pl_span samples = data->profiles.samples[profile];
    uint32_t count = data->profiles.sample_types[profile].count;
    PL_EACH_ITEM (sample, samples)
        count = PL_MAX(count, data->samples.values[sample].count);

    pl_account *columns = PL_NEW(arena, pl_account, count);
    PL_EACH_ITEM (sample, samples) {
        for (uint32_t type = 0; type < data->samples.values[sample].count; type++) {
            int64_t value = pl_sample_value(data, sample, type);
            pl_sum_add(&columns[type].before, value);
            pl_sum_add_magnitude(&columns[type].weight, value);
        }
    }
    for (uint32_t type = 0; type < count; type++)
        columns[type].expected = columns[type].before;
    return (pl_accounts){columns, count};
}

pl_ledger pl_open_ledger(const pl_document *document, pl_arena *arena)
{
    pl_ledger ledger = {0};
    for (size_t i = 0; i < document->dataset_count; i++) {
        PL_EACH_ROW (profile, document->datasets[i].profiles) {
            pl_accounts accounts = open_accounts(&document->datasets[i], profile, arena);
            PL_PUSH(arena, ledger) = accounts;
        }
    }
    return ledger;
}
