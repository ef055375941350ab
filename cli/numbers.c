#include "cli/numbers.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Returns what follows the digits, or NULL if there are none or too many. */
static const char *parse_digits(const char *text, size_t *number)
{
    char *end = NULL;
    errno = 0;
    uintmax_t value = strtoumax(text, &end, 10);
    *number = (size_t)value;
    return isdigit((unsigned char)*text) && errno == 0 && *number == value ? end : NULL;
}

bool parse_count(const char *text, size_t *count)
{
    const char *end = parse_digits(text, count);
    return end && !*end;
}

bool parse_integer(const char *text, int64_t *integer)
{
    char *end = NULL;
    errno = 0;
    *integer = strtoimax(text, &end, 10);
    return end != text && !*end && errno == 0;
}

bool parse_size(const char *text, size_t *size)
{
    static const char multiples[] = "KkMmGg";
    const char *end = parse_digits(text, size);
    if (!end)
        return false;
    end += strspn(end, " ");
    const char *multiple = *end ? strchr(multiples, *end) : NULL;
    unsigned shift = multiple ? 10 * (1 + (unsigned)(multiple - multiples) / 2) : 0;
    end += multiple != NULL;
    bool fits = *size <= SIZE_MAX >> shift;
    *size <<= shift;
    return fits && (!*end || strcmp(end, "B") == 0 || (multiple && strcmp(end, "iB") == 0));
}

bool parse_percent(const char *text, double *percent)
{
    char *end = NULL;
    *percent = strtod(text, &end);
    return end != text && (!*end || strcmp(end, "%") == 0);
}

/* In milliseconds, or 0 if it is no unit. */
static double length_of_unit(const char *unit, size_t length)
{
    if (length == 2 && strncmp(unit, "ms", 2) == 0)
        return 1;
    return length != 1 ? 0 : *unit == 's' ? 1e3 : *unit == 'm' ? 60e3 : *unit == 'h' ? 3600e3 : 0;
}

bool parse_duration(const char *text, size_t *milliseconds)
{
    static const char digits[] = "0123456789.";
    static const double longest = 30 * 24 * 3600e3;
    double sum = 0;
    const char *rest = text;
    do {
        char *end = NULL;
        double amount = strtod(rest, &end);
        if (end == rest || end != rest + strspn(rest, digits))
            return false;
        size_t length = strcspn(end, digits);
        double unit = rest == text && !*end ? 1e3 : length_of_unit(end, length);
        sum += amount * unit;
        if (unit == 0 || sum > longest)
            return false;
        rest = end + length;
    } while (*rest);
    *milliseconds = (size_t)(sum + 0.5);
    return true;
}
