/* Counts calls for memory, by standing in front of the C library's functions. Calls from shared
 * libraries count too. */
#ifndef PL_BENCH_ALLOCATIONS_H
#define PL_BENCH_ALLOCATIONS_H

#include <stddef.h>

/* Calls so far to malloc(), calloc(), realloc() and mmap(). */
size_t allocation_count(void);

#endif
