/* What every file uses: fixed-width types, compiler hints and borrowed strings. */
#ifndef PL_BASE_BASE_H
#define PL_BASE_BASE_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__)
#define PL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define PL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PL_INLINE static inline __attribute__((always_inline))
#define PL_COLD __attribute__((cold, noinline))
#define PL_PREFETCH(at, ahead) __builtin_prefetch((const void *)((uintptr_t)(at) + (ahead)))
#define PL_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))
#else
#define PL_LIKELY(condition) (condition)
#define PL_UNLIKELY(condition) (condition)
#define PL_INLINE static inline
#define PL_COLD
#define PL_PREFETCH(at, ahead) ((void)0)
#define PL_PRINTF(format_index, first)
#endif

#define PL_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PL_MAX(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1, as qsort() wants. */
#define PL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Borrowed bytes, in no particular encoding and not NUL-terminated. All zeros is the empty one. */
typedef struct pl_str {
    const uint8_t *data;
    size_t size;
} pl_str;

static inline pl_str pl_str_of(const char *text)
{
    return (pl_str){(const uint8_t *)text, strlen(text)};
}

static inline pl_str pl_str_between(const uint8_t *start, const uint8_t *end)
{
    return (pl_str){start, (size_t)(end - start)};
}

static inline bool pl_str_equal(pl_str a, pl_str b)
{
    return a.size == b.size &&
           (a.size == 0 || a.data == b.data || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool pl_str_is(pl_str text, const char *literal)
{
    return pl_str_equal(text, pl_str_of(literal));
}

static inline bool pl_str_starts_with(pl_str text, const char *prefix)
{
    size_t size = strlen(prefix);
    return text.size >= size && pl_str_is((pl_str){text.data, size}, prefix);
}

static inline bool pl_str_ends_with(pl_str text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size && pl_str_is((pl_str){text.data + text.size - size, size}, suffix);
}

/* At most the first `size` bytes. */
static inline pl_str pl_str_head(pl_str text, size_t size)
{
    return (pl_str){text.data, PL_MIN(text.size, size)};
}

/* All but the first `size` bytes, if there are so many. */
static inline pl_str pl_str_skip(pl_str text, size_t size)
{
    size = PL_MIN(text.size, size);
    return size > 0 ? (pl_str){text.data + size, text.size - size} : text;
}

static inline bool pl_str_is_zeros(pl_str bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i] != 0)
            return false;
    return true;
}

static inline bool pl_str_is_hex(pl_str text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == 0 || !strchr("0123456789abcdefABCDEF", text.data[i]))
            return false;
    return text.size > 0;
}

static inline bool pl_str_contains(pl_str text, const char *part)
{
    for (size_t i = 0; i < text.size; i++)
        if (pl_str_starts_with((pl_str){text.data + i, text.size - i}, part))
            return true;
    return false;
}

/* `list` ends with NULL. */
static inline bool pl_str_is_one_of(pl_str text, const char *const *list)
{
    for (; *list; list++)
        if (pl_str_is(text, *list))
            return true;
    return false;
}

/* The position of the lowest bit that is set. There must be one. */
static inline unsigned pl_lowest_bit(uint64_t bits)
{
#if defined(__GNUC__)
    return (unsigned)__builtin_ctzll(bits);
#else
    unsigned position = 0;
    while (!(bits >> position & 1))
        position++;
    return position;
#endif
}

static inline const char *pl_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Of ASCII, whatever the locale. */
static inline bool pl_is_letter(int character)
{
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

static inline bool pl_is_digit(int character)
{
    return character >= '0' && character <= '9';
}

#endif
