/* The time between two snapshots. */
#ifndef PL_TRANSFORM_DELTA_INTERVAL_H
#define PL_TRANSFORM_DELTA_INTERVAL_H

#include "transform/delta/series.h"

typedef struct pl_interval {
    int64_t time;       /* of the later snapshot; 0 if it is not known */
    int64_t gap;        /* 0 likewise; negative if they are swapped */
    bool has_one_start; /* their durations, if any, count from one moment, so they accumulate */
} pl_interval;

/* For a series of AFTER. */
pl_interval pl_interval_of(const pl_series *series);

/* Whether a series and its partner state the same time and duration. */
bool pl_has_same_window(const pl_series *series);

/* Whether the series' profile says that it covers an interval. */
bool pl_has_duration(const pl_series *series);

/* Gives a profile of `data` this time and duration. */
void pl_set_interval(pl_dataset *data, uint32_t profile, pl_interval interval);

#endif
