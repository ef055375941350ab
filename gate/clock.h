/* Time, as the event loop wants it. */
#ifndef GATE_CLOCK_H
#define GATE_CLOCK_H

#include <event2/event.h>
#include <stdint.h>
#include <time.h>

static inline int64_t nanoseconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Since some moment in the past. */
static inline uint64_t steady_milliseconds(void)
{
    return (uint64_t)nanoseconds_on(CLOCK_MONOTONIC) / 1000000;
}

/* Starts the timer, or starts it anew. */
static inline void set_timer(struct event *timer, uint64_t milliseconds)
{
    struct timeval delay = {(time_t)(milliseconds / 1000),
                            (suseconds_t)(milliseconds % 1000 * 1000)};
    event_add(timer, &delay);
}

#endif
