#include "scarcity.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SANITIZED
#endif
#endif
#if defined(SANITIZED) || defined(__SANITIZE_ADDRESS__)
#define REAL(name) __interceptor_##name
#define BLOCK_WEIGHT 0
#else
#define REAL(name) __libc_##name
#define BLOCK_WEIGHT 1
#endif

/* These may run before a sanitizer is ready. */
#define EARLY __attribute__((no_sanitize("address", "thread", "undefined")))

void *REAL(malloc)(size_t size);
void *REAL(calloc)(size_t count, size_t size);
void *REAL(realloc)(void *block, size_t size);
void REAL(free)(void *block);

typedef void *mapper(void *place, size_t size, int protection, int flags, int fd, off_t offset);
mapper __real_mmap, __wrap_mmap;
int __real_munmap(void *pages, size_t size);
int __wrap_munmap(void *pages, size_t size);

static shortage *current;
static size_t held;

void begin_shortage(shortage *plan)
{
    current = plan;
}

void end_shortage(void)
{
    current = NULL;
}

size_t memory_held(void)
{
    return held;
}

EARLY static bool is_granted(void)
{
    if (!current || (current->has_struck && !current->is_lasting))
        return true;
    if (current->granted > 0) {
        current->granted--;
        return true;
    }
    current->has_struck = true;
    errno = ENOMEM;
    return false;
}

EARLY static void *counted(void *block)
{
    held += block ? BLOCK_WEIGHT : 0;
    return block;
}

EARLY void *malloc(size_t size)
{
    return is_granted() ? counted(REAL(malloc)(size)) : NULL;
}

EARLY void *calloc(size_t count, size_t size)
{
    return is_granted() ? counted(REAL(calloc)(count, size)) : NULL;
}

EARLY void *realloc(void *block, size_t size)
{
    void *moved = is_granted() ? REAL(realloc)(block, size) : NULL;
    return block ? moved : counted(moved);
}

EARLY void free(void *block)
{
    held -= block ? BLOCK_WEIGHT : 0;
    REAL(free)(block);
}

void *__wrap_mmap(void *place, size_t size, int protection, int flags, int fd, off_t offset)
{
    void *pages =
        is_granted() ? __real_mmap(place, size, protection, flags, fd, offset) : MAP_FAILED;
    held += pages == MAP_FAILED ? 0 : size;
    return pages;
}

int __wrap_munmap(void *pages, size_t size)
{
    held -= size;
    return __real_munmap(pages, size);
}
