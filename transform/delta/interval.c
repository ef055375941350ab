#include "transform/delta/interval.h"

#define LONGEST_DRIFT UINT64_C(1000000000) /* nanoseconds */

typedef struct window {
    int64_t time;
    int64_t duration;
} window;

/* Neither is negative, so their differences fit. */
static window window_of(const pl_series *series)
{
    const pl_dataset *data = series->rows->data;
    window own = {data->profiles.time[series->profile], data->profiles.duration[series->profile]};
    if (own.time == 0 && data->containers.count > 0 && data->containers.start[0] > 0)
        own = (window){data->containers.start[0],
                       PL_MAX(data->containers.end[0], 0) - data->containers.start[0]};
    return (window){PL_MAX(own.time, 0), PL_MAX(own.duration, 0)};
}

static int64_t end_of(int64_t time, int64_t duration)
{
    return PL_MIN(time, INT64_MAX - duration) + duration;
}

/* Whether two starts, `drift` apart, are one moment but for the error of reading two clocks. */
static bool is_one_moment(int64_t drift, window earlier, window later)
{
    uint64_t shortest = PL_MIN((uint64_t)PL_MIN(earlier.duration, later.duration),
                               pl_magnitude(later.duration - earlier.duration));
    return shortest > 0 && pl_magnitude(drift) <= PL_MIN(shortest / 10, LONGEST_DRIFT);
}

pl_interval pl_interval_of(const pl_series *series)
{
    window later = window_of(series);
    if (!series->partner)
        return (pl_interval){later.time, later.duration, false};
    window earlier = window_of(series->partner);
    if (earlier.time == 0 || later.time == 0)
        return (pl_interval){later.time, 0, false};

    /* Some producers give the age of the process as the duration, and as the time either its start
     * or the present. */
    int64_t gap = later.time - earlier.time;
    int64_t growth = later.duration - earlier.duration;
    if (is_one_moment(gap, earlier, later))
        return (pl_interval){end_of(later.time, later.duration), growth, true};
    return (pl_interval){later.time, gap,
                         (gap < 0) == (growth < 0) && is_one_moment(gap - growth, earlier, later)};
}

bool pl_has_same_window(const pl_series *series)
{
    window later = window_of(series);
    window earlier = window_of(series->partner);
    return earlier.time == later.time && earlier.duration == later.duration;
}

bool pl_has_duration(const pl_series *series)
{
    return window_of(series).duration > 0;
}

void pl_set_interval(pl_dataset *data, uint32_t profile, pl_interval interval)
{
    data->profiles.time[profile] = interval.time;
    data->profiles.duration[profile] = interval.gap;
    if (data->containers.count > 0 && interval.time > 0) {
        data->containers.start[0] = interval.time;
        data->containers.end[0] = end_of(interval.time, interval.gap);
    }
}
