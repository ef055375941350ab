#include "transform/delta/interval.h"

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

pl_interval pl_interval_of(const pl_series *series)
{
    window later = window_of(series);
    if (!series->partner)
        return (pl_interval){later.time, later.duration, false};
    window earlier = window_of(series->partner);
    if (earlier.time != later.time)
        return (pl_interval){
            later.time, earlier.time > 0 && later.time > 0 ? later.time - earlier.time : 0, false};

    /* Some producers give the start of the process as the time, and its age as the duration. */
    if (earlier.duration == 0 || later.duration == 0 || earlier.duration == later.duration)
        return (pl_interval){later.time, 0, false};
    return (pl_interval){later.time > 0 ? end_of(later.time, later.duration) : 0,
                         later.time > 0 ? later.duration - earlier.duration
                                        : PL_MAX(later.duration - earlier.duration, 0),
                         later.time > 0};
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
