/* A moment in time, as a user writes it. */
#ifndef CLI_MOMENT_H
#define CLI_MOMENT_H

#include <stdbool.h>
#include <stdint.h>

#define PRESENT_MOMENT "now"

/* Takes PRESENT_MOMENT, seconds since 1970, or an RFC 3339 time, and gives nanoseconds since 1970.
 * It fails unless those are positive and fit. */
bool parse_moment(const char *text, int64_t *nanoseconds);

#endif
