#include "rules/units.h"

enum {
    MOST_SPELLINGS = 7,
};

/* The usual spelling comes first. */
static const char *const units[][MOST_SPELLINGS] = {
    {"count", "counts", "Count"},
    {"bytes", "byte", "B", "By", "Bytes"},
    {"nanoseconds", "nanosecond", "ns", "nanos", "nsec", "Nanoseconds"},
    {"microseconds", "microsecond", "us", "micros", "usec", "\xc2\xb5s"},
    {"milliseconds", "millisecond", "ms", "millis", "msec", "Milliseconds"},
    {"seconds", "second", "s", "sec", "secs", "Seconds"},
};

const char *pl_usual_unit(pl_str unit)
{
    for (size_t i = 0; i < PL_COUNT_OF(units); i++)
        if (pl_str_is_one_of(unit, units[i]))
            return units[i][0];
    return NULL;
}
