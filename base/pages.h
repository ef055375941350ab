/* Memory from the system. */
#ifndef PL_BASE_PAGES_H
#define PL_BASE_PAGES_H

#include <stddef.h>

enum {
    PL_HUGE_PAGE = 2 << 20,
};

/* As malloc(), but in huge pages where the size fills one and the system has them. Faulting in a
 * large profile's memory 4 KiB at a time takes longer than decoding it. */
void *pl_allocate_pages(size_t size);
void pl_free_pages(void *pages, size_t size);

#endif
