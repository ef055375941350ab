/* The log: one JSON object a line on standard error. It never blocks the loop, and each kind of
 * entry is limited in rate. No header's value and no query may be given to it. */
#ifndef GATE_WATCH_LOG_H
#define GATE_WATCH_LOG_H

typedef enum log_level {
    LOG_INFO,
    LOG_WARNING,
    LOG_ERROR,
} log_level;

/* `event` is a constant in snake case. Then come keys and their texts, in pairs, and NULL. A pair
 * whose text is NULL is left out. */
void log_event(log_level level, const char *event, ...) __attribute__((sentinel));

#endif
