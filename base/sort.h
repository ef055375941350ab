/* Sorting numbers, least first. With none, the pointer may be NULL. */
#ifndef PL_BASE_SORT_H
#define PL_BASE_SORT_H

#include "base/base.h"

void pl_sort_32(uint32_t *numbers, size_t count);
void pl_sort_64(uint64_t *numbers, size_t count);

#endif
