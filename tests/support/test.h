/* What every test uses: cmocka, failures that explain themselves, and memory that needs no care. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "upb/mem/arena.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

enum {
    EXIT_SKIPPED = 77, /* CTest's SKIP_RETURN_CODE */
};

/* Defines a test, and lists one for cmocka so that its scope ends with it. */
#define TEST(name) static void name(void **state __attribute__((unused)))
#define CASE(name) cmocka_unit_test_teardown(name, end_test)
int end_test(void **state);

/* Fails the test with a message in the manner of printf(). */
#define FAIL(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define EXPECT(condition, ...) ((condition) ? (void)0 : FAIL(__VA_ARGS__))
_Noreturn void fail_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);

/* Says which case is in hand. It is printed if the test, or a sanitizer, fails in this scope. */
void add_context(const char *format, ...) PRINTF_LIKE(1);

/* Whatever the support code returns lives until the scope ends: at end_scope(), or with the test.
 * Scopes are for one thread. */
void end_scope(void);
upb_Arena *scope_arena(void);
void *release_with_scope(void *object, void (*release)(void *));

/* Zeroed, and never NULL. */
void *allocate(size_t count, size_t size);
#define NEW(type, count) ((type *)allocate(count, sizeof(type)))

char *text_of(const char *format, ...) PRINTF_LIKE(1);

#endif
