#include "rules/negatives.h"

#include "base/sum.h"
#include "model/equal.h"

enum {
    SEEN_POSITIVE = 1 << 0,
    SEEN_NEGATIVE = 1 << 1,
};

bool pl_has_negative_value(const pl_dataset *data)
{
    uint64_t bits = 0;
    PL_EACH_ROW (row, data->values)
        bits |= (uint64_t)data->values.value[row];
    return bits >> 63;
}

/* Adds up a group of equal samples, and returns whether they are twins. It leaves no sums if they
 * cannot be added. */
static bool add_up(const pl_dataset *data, pl_twins *group, pl_arena *arena)
{
    uint32_t width = data->samples.values[group->samples.items[0]].count;
    for (size_t i = 0; i < group->samples.count; i++)
        if (data->samples.values[group->samples.items[i]].count != width)
            return false;

    bool has_both_signs = false;
    int64_t *sums = PL_NEW(arena, int64_t, width);
    for (uint32_t column = 0; column < width; column++) {
        pl_sum sum = {0};
        unsigned seen = 0;
        for (size_t i = 0; i < group->samples.count; i++) {
            int64_t value = pl_sample_value(data, group->samples.items[i], column);
            seen |= (value > 0 ? SEEN_POSITIVE : 0U) | (value < 0 ? SEEN_NEGATIVE : 0U);
            pl_sum_add(&sum, value);
            if (!pl_sum_fits_int64(sum))
                return false;
        }
        sums[column] = (int64_t)sum.low;
        has_both_signs |= seen == (SEEN_POSITIVE | SEEN_NEGATIVE);
    }
    group->sums = sums;
    return has_both_signs;
}

static void link_siblings(const pl_dataset *data, pl_span profiles, pl_twins *groups)
{
    pl_span first = data->profiles.samples[profiles.start];
    for (uint32_t other = profiles.start + 1; other < profiles.start + profiles.count; other++) {
        pl_span samples = data->profiles.samples[other];
        for (uint32_t i = 0; samples.count == first.count && i < samples.count; i++) {
            pl_twins *ring = &groups[first.start + i];
            pl_twins *group = &groups[samples.start + i];
            if (!ring->sums || !group->sums)
                continue;
            group->sibling = ring->sibling ? ring->sibling : ring;
            ring->sibling = group;
        }
    }
}

static pl_twins **find_twins(const pl_dataset *data, pl_arena *arena)
{
    pl_equality equality = {.data = data, .arena = arena};
    const uint32_t *firsts = pl_first_equal(&equality, PL_SAMPLES);
    if (!equality.has_twins[PL_SAMPLES])
        return NULL;

    /* Samples with timestamps are events: one may well take back what an earlier one added. */
    pl_twins *groups = PL_NEW(arena, pl_twins, data->samples.count);
    PL_EACH_ROW (sample, data->samples)
        if (data->samples.timestamps[sample].count == 0)
            PL_PUSH(arena, groups[firsts[sample]].samples) = sample;

    pl_twins **twins = PL_NEW(arena, pl_twins *, data->samples.count);
    for (pl_twins *group = groups; group < groups + data->samples.count; group++)
        if (group->samples.count > 1 && add_up(data, group, arena))
            for (size_t i = 0; i < group->samples.count; i++)
                twins[group->samples.items[i]] = group;
    PL_EACH_ROW (scope, data->scope_groups)
        if (data->scope_groups.profiles[scope].count > 1)
            link_siblings(data, data->scope_groups.profiles[scope], groups);
    return twins;
}

pl_negatives pl_find_negatives(const pl_dataset *data, pl_arena *arena)
{
    bool exist = pl_has_negative_value(data);
    return (pl_negatives){data, exist, exist ? find_twins(data, arena) : NULL};
}

pl_negative pl_first_negative(const pl_negatives *negatives, uint32_t sample, pl_span types,
                              const pl_value_kind *kinds, pl_value_kind kind)
{
    const pl_dataset *data = negatives->data;
    const pl_twins *twins = pl_twins_of(negatives, sample);
    pl_entries entries = pl_entries_of(data, sample, types.count);
    for (uint32_t i = 0; i < entries.count && i * entries.stride < types.count; i++) {
        uint32_t column = (uint32_t)(i * entries.stride);
        if (pl_entry(&entries, i) < 0 && kinds[column] == kind && (!twins || twins->sums[i] < 0))
            return (pl_negative){data->samples.values[sample].start + i, types.start + column};
    }
    return (pl_negative){PL_NO_ROW, 0};
}
