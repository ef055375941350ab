#include "model/flamegraph.h"

bool pl_is_blanked(const pl_dataset *data, pl_table table, uint32_t row)
{
    if (!pl_is_call_tree(data))
        return false;
    const pl_functions *functions = &data->functions;
    const pl_locations *locations = &data->locations;
    switch (table) {
    case PL_STRINGS:
        return pl_is_blank(data, row);
    case PL_FUNCTIONS:
        return pl_is_blank(data, functions->name[row]) &&
               pl_is_blank(data, functions->system_name[row]) &&
               pl_is_blank(data, functions->filename[row]) && functions->start_line[row] == 0;
    case PL_LOCATIONS:
        return locations->lines[row].count == 0 && locations->address[row] == 0 &&
               locations->mapping[row] == PL_UNSET;
    default:
        return false;
    }
}

int64_t *pl_cumulative_values(const pl_dataset *data, uint32_t type, pl_arena *arena)
{
    uint64_t *sums = PL_NEW(arena, uint64_t, data->stacks.count);
    for (uint32_t node = data->stacks.count; node-- > 0;) {
        sums[node] += (uint64_t)pl_sample_value(data, node, type);
        if (node > 0)
            sums[pl_parent_of(data, node)] += sums[node];
    }
    return (int64_t *)sums;
}
