#include "repair/absorb.h"

int64_t *pl_start_sums(const pl_dataset *data, pl_arena *arena)
{
    return pl_alloc_copy(arena, data->values.value, data->values.count, data->values.count,
                         sizeof(int64_t));
}

bool pl_absorb(const pl_dataset *data, int64_t *sums, uint32_t sample, uint32_t heir)
{
    pl_span from = data->samples.values[sample];
    pl_span to = data->samples.values[heir];
    bool is_timed = data->samples.timestamps[sample].count > 0;
    if (is_timed != (data->samples.timestamps[heir].count > 0))
        return false;
    if (pl_follows(data, PL_EVENT_VALUES) && is_timed)
        return (from.count > 0) == (to.count > 0);
    if (from.count != to.count)
        return false;
    for (uint32_t i = 0; i < from.count; i++) {
        int64_t value = sums[from.start + i];
        if (value > 0 ? sums[to.start + i] > INT64_MAX - value
                      : sums[to.start + i] < INT64_MIN - value)
            return false;
    }
    for (uint32_t i = 0; i < from.count; i++)
        sums[to.start + i] += sums[from.start + i];
    return true;
}
