#include "base/utf8.h"
#include "rules/units.h"
#include "validate/check.h"

enum {
    UNIT,
    OTHER_STEP,
    MEASURED,
};

enum {
    MOST_TYPES = 64,   /* of a profile that is looked into, since each pair is */
    FAR = 10,          /* times off, which a measured time has to be */
    THOUSAND = 1000,   /* between one unit and the next */
    MOST_UNITS_OFF = 3 /* from nanoseconds to seconds */
};

static const double SECOND = 1e9;
static const double ROUNDING = 1.02; /* within which two numbers are the same */

/* One sample type of one profile. */
typedef struct column {
    uint32_t profile;
    uint32_t position;
} column;

typedef struct comparison {
    double count;
    double time;      /* in its own unit */
    uint32_t samples; /* that have a count */
    bool is_computed; /* every sample has the same time for each count */
} comparison;

/* In nanoseconds; 0 if it is no unit of time. */
static double length_of(pl_str unit)
{
    static const char *const names[] = {"nanoseconds", "microseconds", "milliseconds", "seconds"};
    const char *usual = pl_usual_unit(unit);
    double length = 1;
    for (size_t i = 0; usual && i < PL_COUNT_OF(names); i++) {
        if (strcmp(usual, names[i]) == 0)
            return length;
        length *= THOUSAND;
    }
    return 0;
}

static bool is_near(double a, double b, double factor)
{
    return a <= b * factor && b <= a * factor;
}

static uint32_t type_of(const pl_dataset *data, column at)
{
    return data->profiles.sample_types[at.profile].start + at.position;
}

static pl_str name_of(const pl_dataset *data, column at)
{
    return pl_text(data, data->sample_types.name[type_of(data, at)]);
}

static pl_str unit_of(const pl_dataset *data, column at)
{
    return pl_text(data, data->sample_types.unit[type_of(data, at)]);
}

static double value_of(const pl_dataset *data, column at, uint32_t index)
{
    uint32_t sample = data->profiles.samples[at.profile].start + index;
    if (!pl_follows(data, PL_EVENT_VALUES))
        return (double)pl_sample_value(data, sample, at.position);
    pl_entries entries = pl_entries_of(data, sample, 1);
    double sum = 0;
    for (uint32_t i = 0; i < entries.count; i++)
        sum += (double)pl_entry(&entries, i);
    return sum;
}

/* Returns false if the columns cannot be compared or, with `is_hasty`, at the first sign that the
 * time is not `step` for each count by a whole unit. */
static bool compare(const pl_dataset *data, column counts, column times, double step, bool is_hasty,
                    comparison *result)
{
    pl_span ours = data->profiles.samples[counts.profile];
    pl_span theirs = data->profiles.samples[times.profile];
    double first = 0;
    *result = (comparison){.is_computed = true};
    for (uint32_t i = 0; ours.count == theirs.count && i < ours.count; i++) {
        double count = value_of(data, counts, i);
        double time = value_of(data, times, i);
        if (count < 0 || time < 0 ||
            data->samples.stack[ours.start + i] != data->samples.stack[theirs.start + i])
            return false;
        first = first == 0 && count > 0 ? time / count : first;
        result->is_computed &= is_near(time, count * first, ROUNDING);
        if (is_hasty && (!result->is_computed || is_near(first, step, FAR)))
            return false;
        result->samples += count > 0;
        result->count += count;
        result->time += time;
    }
    return result->count > 0 && result->time > 0;
}

/* The power of 1,000 that `factor` is near to, or 0. */
static double unit_factor(double factor, double tolerance)
{
    double power = 1;
    for (int i = 0; i < MOST_UNITS_OFF; i++) {
        power *= THOUSAND;
        if (is_near(factor, power, tolerance))
            return power;
    }
    return 0;
}

static const char *likely_cause(pl_check *check, double power, bool is_frequency)
{
    if (is_frequency)
        return "; the period looks like a frequency in Hz";
    if (power == 0)
        return "";
    return pl_format(check->scratch, "; a unit is likely wrong by a factor of 1%.*s",
                     power > 1e6   ? 12
                     : power > 1e3 ? 8
                                   : 4,
                     ",000,000,000");
}

static void check_pair(pl_check *check, column counts, column times, double period_unit)
{
    const pl_dataset *data = check->data;
    int64_t period = data->profiles.period[times.profile];
    double time_unit = length_of(unit_of(data, times));
    double step = (double)period * period_unit / time_unit;
    bool is_hasty = !pl_wants(check, OTHER_STEP) && !pl_wants(check, MEASURED);
    comparison found;
    if (!compare(data, counts, times, step, is_hasty, &found))
        return;

    double actual = found.time / found.count;
    /* A computed time may have been rounded to its unit. */
    if (is_near(actual, step, found.is_computed ? ROUNDING : FAR) ||
        (actual < step + 1 && step < actual + 1 && step >= 1))
        return;
    double factor = actual > step ? actual / step : step / actual;
    double power = unit_factor(factor, found.is_computed ? ROUNDING : 2);
    bool is_frequency = is_near(actual * time_unit * (double)period, SECOND, ROUNDING);
    /* One sample is proportional to anything. */
    bool is_sure = power > 0 && !is_frequency && found.samples > 1;
    unsigned kind = is_sure ? UNIT : OTHER_STEP;
    if (pl_flag(check, found.is_computed ? kind : MEASURED,
                pl_at(PL_PROFILE_PERIOD, times.profile)))
        pl_say(check,
               "%s is %.*f times too %s for the period: %.10g %s for each of %.0f samples, not "
               "%.10g%s",
               pl_excerpt(check->scratch, name_of(data, times)), factor < FAR ? 2 : 0, factor,
               actual > step ? "large" : "small", actual,
               pl_excerpt(check->scratch, unit_of(data, times)), found.count, step,
               likely_cause(check, power, is_frequency));
}

/* "samples" counts for any time, and "cpu-samples" for "cpu" or "cpu-time". So does a namesake. */
static bool counts_for(pl_str name, pl_str time)
{
    size_t prefix = name.size - PL_MIN(name.size, sizeof "samples");
    if (pl_str_ends_with(name, "-samples") || pl_str_ends_with(name, "_samples"))
        return prefix <= time.size &&
               pl_str_equal(pl_str_head(name, prefix), pl_str_head(time, prefix));
    return pl_str_is(name, "samples") || pl_str_is(name, "sample") || pl_str_equal(name, time);
}

/* Where a profile has one type, the counts are in a neighbour with the same clock. */
static bool find_counts(const pl_dataset *data, column times, column *counts)
{
    const pl_profiles *all = &data->profiles;
    uint32_t own = times.profile;
    uint32_t reach = pl_follows(data, PL_EVENT_VALUES);
    for (uint32_t other = own - PL_MIN(own, reach); other <= own + reach && other < all->count;
         other++) {
        if (all->period[other] != all->period[own] || all->time[other] != all->time[own] ||
            all->duration[other] != all->duration[own])
            continue;
        for (*counts = (column){other, 0}; counts->position < all->sample_types[other].count;
             counts->position++)
            if (counts_for(name_of(data, *counts), name_of(data, times)) &&
                pl_str_is(unit_of(data, *counts), "count"))
                return true;
    }
    return false;
}

/* Whether the period is in steps of this time. Producers call wall time by several names. */
static bool is_paced_by(pl_str time, pl_str period)
{
    static const char *const wall[] = {"wall", "wallclock", "wall-time", "time", NULL};
    return (time.size > 0 && pl_str_equal(time, period)) ||
           (pl_str_is_one_of(time, wall) && pl_str_is_one_of(period, wall));
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (profile, data->profiles) {
        pl_span type = data->profiles.period_type[profile];
        uint32_t types = data->profiles.sample_types[profile].count;
        /* A period of 1 only says that the values need no scaling. */
        if (type.count == 0 || data->profiles.period[profile] <= 1 || types > MOST_TYPES)
            continue;
        pl_str paced = pl_text(data, data->period_types.name[type.start]);
        double unit = length_of(pl_text(data, data->period_types.unit[type.start]));
        column counts;
        for (column times = {profile, 0}; unit > 0 && times.position < types; times.position++)
            if (is_paced_by(name_of(data, times), paced) && length_of(unit_of(data, times)) > 0 &&
                find_counts(data, times, &counts))
                check_pair(check, counts, times, unit);
    }
}

#define ADVICE PL_BY_HAND("check the producer's period, and the units of its time and period")

/* clang-format off */
const pl_rule pl_rule_time_period_mismatch = {
    .id = "time/period-mismatch",
    .origin = PROFLINT_HEURISTIC,
    .summary = "time that disagrees with count times period",
    .explanation =
        "Where a profile has a count of samples and the time that its period is of, the one times "
        "the period should give the other. From OTLP 1.8 the two are neighbouring profiles with "
        "the same stacks. A period of 1 is taken for none.\n\n"
        "Most producers compute the time, so that it is the same for each count, and then it must "
        "agree within 2%. Others measure it, and skip or repeat ticks, so that only a factor of 10 "
        "is remarked on. There is no fix, since the file does not say whether the time, the period "
        "or a unit is wrong.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_SAMPLES),
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [UNIT] = {
            .when = "every sample is off by the same power of 1,000",
            .severity = PROFLINT_WARNING,
            .effect = "viewers show the times, or backends scale the counts, wrongly by that factor",
            .fix = ADVICE,
        },
        [OTHER_STEP] = {
            .when = "they are off by another factor, there is but one, or the period is a frequency",
            .severity = PROFLINT_NOTE,
            .effect = "a backend that scales the counts by the period shows other times than pprof",
            .fix = ADVICE,
        },
        [MEASURED] = {
            .when = "the samples differ, and the total is off by a factor of 10 or more",
            .severity = PROFLINT_NOTE,
            .effect = "the times may be in another unit, or most ticks were missed",
            .fix = ADVICE,
        },
    },
};
