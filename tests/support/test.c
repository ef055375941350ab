#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/common_interface_defs.h>
#endif

typedef struct owned {
    struct owned *next;
    void *object;
    void (*release)(void *);
} owned;

static struct {
    upb_Arena *arena;
    owned *objects;
    char context[1024];
} scope;

static void print_context(void)
{
    if (scope.context[0])
        (void)fprintf(stderr, "in the case of %s\n", scope.context);
}

void add_context(const char *format, ...)
{
#if defined(__SANITIZE_ADDRESS__)
    __sanitizer_set_death_callback(print_context);
#endif
    size_t used = strlen(scope.context);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(scope.context + used, sizeof scope.context - used, format, arguments);
    va_end(arguments);
}

void fail_at(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
    print_context();
    scope.context[0] = '\0';
    _fail(file, line);
    abort();
}

upb_Arena *scope_arena(void)
{
    if (!scope.arena)
        scope.arena = upb_Arena_New();
    return scope.arena;
}

void *allocate(size_t count, size_t size)
{
    void *memory = upb_Arena_Malloc(scope_arena(), count * size + 1);
    EXPECT(memory, "out of memory");
    return memset(memory, 0, count * size + 1);
}

void *release_with_scope(void *object, void (*release)(void *))
{
    EXPECT(object, "a call that should return an object returned NULL");
    owned *entry = NEW(owned, 1);
    *entry = (owned){scope.objects, object, release};
    scope.objects = entry;
    return object;
}

void end_scope(void)
{
    for (; scope.objects; scope.objects = scope.objects->next)
        scope.objects->release(scope.objects->object);
    if (scope.arena)
        upb_Arena_Free(scope.arena);
    scope.arena = NULL;
    scope.context[0] = '\0';
}

/* A loop ends the scope of each case, so context is left only where an assertion broke off. */
int end_test(void **state)
{
    (void)state;
    print_context();
    end_scope();
    return 0;
}

char *text_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = NEW(char, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
