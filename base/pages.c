#include "base/pages.h"

#include <stdint.h>
#include <stdlib.h>
#if defined(__linux__)
#include <sys/mman.h>
#include <unistd.h>
#endif

#if defined(MADV_HUGEPAGE)

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static size_t whole_pages(size_t size)
{
    return round_up(size, (size_t)sysconf(_SC_PAGESIZE));
}

/* Maps a huge page more than is wanted, and keeps the part that starts on a boundary. */
static char *map_huge_pages(size_t size)
{
    char *mapped =
        mmap(NULL, size + PL_HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;

    size_t head = (PL_HUGE_PAGE - (uintptr_t)mapped % PL_HUGE_PAGE) % PL_HUGE_PAGE;
    if (head > 0)
        munmap(mapped, head);
    munmap(mapped + head + size, PL_HUGE_PAGE - head);
    madvise(mapped + head, size, MADV_HUGEPAGE);
    return mapped + head;
}

void *pl_allocate_pages(pl_page_rest *rest, size_t size)
{
    size = whole_pages(size);
    if (size <= rest->size) {
        char *pages = rest->start;
        *rest = (pl_page_rest){pages + size, rest->size - size};
        return pages;
    }
    /* A request of a huge page or more may be a generous guess, so its end stays in small pages. */
    char *pages = map_huge_pages(size < PL_HUGE_PAGE ? PL_HUGE_PAGE : size);
    if (pages && size < PL_HUGE_PAGE) {
        pl_free_page_rest(rest);
        *rest = (pl_page_rest){pages + size, PL_HUGE_PAGE - size};
    }
    return pages;
}

void pl_free_pages(void *pages, size_t size)
{
    munmap(pages, whole_pages(size));
}

#else

void *pl_allocate_pages(pl_page_rest *rest, size_t size)
{
    (void)rest;
    return malloc(size);
}

void pl_free_pages(void *pages, size_t size)
{
    (void)size;
    free(pages);
}

#endif

void pl_free_page_rest(pl_page_rest *rest)
{
    if (rest->size > 0)
        pl_free_pages(rest->start, rest->size);
    *rest = (pl_page_rest){0};
}
