/* Numbers as a user writes them. Each function says whether all of the text is one. */
#ifndef CLI_NUMBERS_H
#define CLI_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool parse_count(const char *text, size_t *count);
bool parse_integer(const char *text, int64_t *integer);

/* Bytes, or such as 64M, 64MB and 64 MiB, which are the same. */
bool parse_size(const char *text, size_t *size);

bool parse_percent(const char *text, double *percent);

/* Seconds, or such as 250ms, 1.5s and 1h30m. At most 30 days. */
bool parse_duration(const char *text, size_t *milliseconds);

#endif
