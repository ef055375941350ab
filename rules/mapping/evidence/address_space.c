#include "rules/mapping/evidence/address_space.h"

#include <stdlib.h>

static int compare_ranges(const void *left, const void *right)
{
    const pl_range *a = left;
    const pl_range *b = right;
    return a->start != b->start ? PL_COMPARE(a->start, b->start)
                                : PL_COMPARE(a->mapping, b->mapping);
}

void pl_sort_ranges(pl_address_space *space)
{
    if (space->ranges)
        return;
    const pl_mappings *mappings = &space->data->mappings;
    space->ranges = PL_NEW(space->arena, pl_range, mappings->count);
    PL_EACH_ENTRY (row, *mappings)
        if (pl_has_range(space->data, row))
            space->ranges[space->count++] =
                (pl_range){.start = mappings->start[row], .mapping = row};
    qsort(space->ranges, space->count, sizeof *space->ranges, compare_ranges);

    uint32_t farthest = PL_UNSET;
    uint64_t first_limit = 0;
    uint64_t second_limit = 0;
    for (pl_range *range = space->ranges; range < space->ranges + space->count; range++) {
        uint64_t limit = mappings->limit[range->mapping];
        second_limit = PL_MAX(second_limit, PL_MIN(limit, first_limit));
        if (limit > first_limit) {
            first_limit = limit;
            farthest = range->mapping;
        }
        range->farthest = farthest;
        range->second_limit = second_limit;
    }
}

pl_ref pl_sole_holder(pl_address_space *space, uint64_t address)
{
    pl_sort_ranges(space);
    uint32_t started = 0; /* how many start at or below the address */
    for (uint32_t high = space->count; started < high;) {
        uint32_t middle = started + (high - started) / 2;
        if (space->ranges[middle].start <= address)
            started = middle + 1;
        else
            high = middle;
    }
    if (started == 0)
        return PL_UNSET;

    const pl_range *last = &space->ranges[started - 1];
    bool is_sole = pl_holds(space->data, last->farthest, address) && last->second_limit <= address;
    return is_sole ? last->farthest : PL_UNSET;
}
