/* When a number is a date. These never consult the clock: a result must not depend on the day. */
#ifndef PL_RULES_TIME_EVIDENCE_DATES_H
#define PL_RULES_TIME_EVIDENCE_DATES_H

#include "base/base.h"

#define PL_SECOND INT64_C(1000000000)
#define PL_DAY (86400 * PL_SECOND)

/* Whether `time`, in ticks of `tick` nanoseconds since 1970, falls in the years 2000 to 2049. */
static inline bool pl_is_date(int64_t time, int64_t tick)
{
    int64_t seconds = time / (PL_SECOND / tick);
    return seconds >= INT64_C(946684800) && seconds < INT64_C(2524608000);
}

#endif
