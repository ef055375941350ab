#include "rules/units.h"

#include "model/link.h"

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

uint32_t pl_count_known_units(const pl_dataset *data, uint64_t excess)
{
    uint32_t known = 0;
    PL_EACH_ROW (row, data->sample_types) {
        uint64_t index = pl_written(data, PL_STRINGS, data->sample_types.unit[row]) - excess;
        known += index < data->strings.count && pl_usual_unit(data->strings.text[index]);
    }
    return known;
}
