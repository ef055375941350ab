#include "base/sort.h"

#include <stdlib.h>

static int compare_32(const void *a, const void *b)
{
    return PL_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

void pl_sort_32(uint32_t *numbers, size_t count)
{
    if (count > 1)
        qsort(numbers, count, sizeof *numbers, compare_32);
}

static int compare_64(const void *a, const void *b)
{
    return PL_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

void pl_sort_64(uint64_t *numbers, size_t count)
{
    if (count > 1)
        qsort(numbers, count, sizeof *numbers, compare_64);
}
