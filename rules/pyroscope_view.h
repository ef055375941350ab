/* A profile as Pyroscope sees it. */
#ifndef PL_RULES_PYROSCOPE_VIEW_H
#define PL_RULES_PYROSCOPE_VIEW_H

#include "model/attribute.h"
#include "model/upload.h"
#include "repair/edit.h"

static inline uint64_t pl_pyroscope_limit(const pl_check *check, const char *name)
{
    return pl_limit_of(check->settings, PL_PYROSCOPE, name);
}

/* Whether it converts the dataset's profiles to pprof, which it does only with those that have
 * samples. */
static inline bool pl_pyroscope_converts(const pl_dataset *data)
{
    return pl_follows(data, PL_EVENT_VALUES);
}

static inline bool pl_pyroscope_reads(const pl_dataset *data, uint32_t profile)
{
    return !pl_pyroscope_converts(data) || data->profiles.samples[profile].count > 0;
}

/* What it makes of an OTLP value, or of an attribute of either format: a string that is not empty,
 * an integer, or else nothing, and then there is no label. */
pl_any pl_pyroscope_value(pl_str value);
pl_any pl_pyroscope_label(const pl_dataset *data, uint32_t attribute);

/* The text of such a value. */
pl_str pl_pyroscope_text(pl_any value, pl_arena *arena);

/* The sum of an OTLP sample's observations. */
pl_sum pl_observed_total(const pl_dataset *data, uint32_t sample);

/* Gives each sample of an OTLP profile one value and no timestamps, so that they keep one shape. A
 * sample stays as it is if it has no value, or their sum does not fit. */
void pl_total_samples(pl_editor *edit, uint32_t profile);

/* Whether a value of the sample is negative, and whether none is but one is positive: it stores
 * only those. */
bool pl_pyroscope_finds_negative(const pl_dataset *data, uint32_t sample);
bool pl_pyroscope_stores(const pl_dataset *data, uint32_t sample);

/* "type:unit:period type:period unit", by which it decides what to do with an OTLP profile. The
 * parts are cut to a length that leaves them unlike those that it knows. */
pl_str pl_pyroscope_profile_type(const pl_dataset *data, uint32_t profile, pl_arena *arena);

#define PL_PYROSCOPE_SUMS "off_cpu:nanoseconds::"
#define PL_PYROSCOPE_SCALES "samples:count:cpu:nanoseconds"

/* Whether it is a chosen target, and refuses a sample of this profile that has several values. */
bool pl_pyroscope_needs_one_value(pl_check *check, uint32_t profile);

/* The samples that its limits apply to together: a pprof, or those of an OTLP profile that name one
 * service. */
typedef struct pl_push {
    uint32_t profile;
    uint32_t count;
    const uint32_t *samples;
} pl_push;

typedef PL_VECTOR(pl_push) pl_pushes;

pl_pushes pl_pyroscope_pushes(const pl_dataset *data, pl_arena *arena);

#endif
