/* Memory from the system, in huge pages where it has them. Faulting in a large profile's memory
 * 4 KiB at a time takes longer than decoding it. */
#ifndef PL_BASE_PAGES_H
#define PL_BASE_PAGES_H

#include <stddef.h>

enum {
    PL_HUGE_PAGE = 2 << 20,
};

/* What is left of a huge page. One is resident whole, so later requests get the rest of it. All
 * zeros is nothing. */
typedef struct pl_page_rest {
    char *start;
    size_t size;
} pl_page_rest;

/* NULL if the system refuses. */
void *pl_allocate_pages(pl_page_rest *rest, size_t size);
void pl_free_pages(void *pages, size_t size);

void pl_free_page_rest(pl_page_rest *rest);

#endif
