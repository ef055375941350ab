#include "base/pages.h"

#include <stdint.h>
#include <stdlib.h>
#if defined(__linux__)
#include <sys/mman.h>
#include <unistd.h>
#endif

#if defined(MADV_HUGEPAGE)

static size_t whole_pages(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (size + page - 1) / page * page;
}

/* Maps a huge page more than is wanted, and keeps the part that starts on a boundary. */
void *pl_allocate_pages(size_t size)
{
    if (size < PL_HUGE_PAGE)
        return malloc(size);
    size = whole_pages(size);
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

void pl_free_pages(void *pages, size_t size)
{
    if (size < PL_HUGE_PAGE)
        free(pages);
    else
        munmap(pages, whole_pages(size));
}

#else

void *pl_allocate_pages(size_t size)
{
    return malloc(size);
}

void pl_free_pages(void *pages, size_t size)
{
    (void)size;
    free(pages);
}

#endif
