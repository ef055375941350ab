/* Healthy profiles. */
#ifndef TESTS_SUPPORT_GENERATE_H
#define TESTS_SUPPORT_GENERATE_H

#include "support/pprof.h"
#include "support/random.h"

/* A profile with nothing worse than notes, which varies in all that the format leaves free. Faults
 * are planted on these promises: string 1 is the first sample type's name and nothing else's, the
 * last string is in use, every row is in use, a mapping has several locations that all have lines
 * or all have none, and the time is a whole second. */
Profile *generate_profile(dice *d);

/* Such a profile as plain bytes, in any wire form, and half the time with unknown fields. */
bytes generate_payload(dice *d);

/* One sample type, "cpu/nanoseconds", one location and function with id 1, and no sample. */
Profile *small_profile(void);

/* A sample of one frame and one value. */
Sample *add_sample(Profile *profile, uint64_t location, int64_t value);

#endif
