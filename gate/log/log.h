/* The log: one JSON object a line on standard error. It never blocks the loop, and each kind of
 * entry is limited in rate. No header's value and no query may be given to it. */
#ifndef GATE_LOG_LOG_H
#define GATE_LOG_LOG_H

#include <stdint.h>

typedef enum log_level {
    LOG_INFO,
    LOG_WARNING,
    LOG_ERROR,
} log_level;

/* `event` is a constant in snake case. Then come keys and their texts, in pairs, and NULL. A pair
 * whose text is NULL is left out. Any text will do: it is made printable, and cut if it is long. */
void log_event(log_level level, const char *event, ...) __attribute__((sentinel));

/* How much has been said of one subject. All zeros is nothing. */
typedef struct log_quota {
    uint64_t restored_at; /* when a whole burst is allowed again */
    uint64_t suppressed;  /* since its last line */
} log_quota;

/* The same, but at the subject's own, slower rate, so that one subject cannot hide another. */
void log_subject(log_quota *subject, log_level level, const char *event, ...)
    __attribute__((sentinel));

typedef struct log_counts {
    uint64_t suppressed; /* for their rate */
    uint64_t dropped;    /* because standard error would not take them */
} log_counts;

const log_counts *count_log(void);

#endif
