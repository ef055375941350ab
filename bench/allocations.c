#include "allocations.h"

#include <dlfcn.h>
#include <sys/types.h>

/* The C library's headers are left out, since they name the parameters in their own way. */
void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *block, size_t size);
void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset);

static size_t calls;

size_t allocation_count(void)
{
    return calls;
}

static void count_call(void **next, const char *name)
{
    calls++;
    if (!*next)
        *next = dlsym(RTLD_NEXT, name);
}

void *malloc(size_t size)
{
    static void *(*next)(size_t);
    count_call((void **)&next, "malloc");
    return next(size);
}

void *calloc(size_t count, size_t size)
{
    static void *(*next)(size_t, size_t);
    count_call((void **)&next, "calloc");
    return next(count, size);
}

void *realloc(void *block, size_t size)
{
    static void *(*next)(void *, size_t);
    count_call((void **)&next, "realloc");
    return next(block, size);
}

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    static void *(*next)(void *, size_t, int, int, int, off_t);
    count_call((void **)&next, "mmap");
    return next(address, size, protection, flags, file, offset);
}
