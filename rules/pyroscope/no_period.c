#include "base/utf8.h"
#include "rules/known_types.h"
#include "rules/pyroscope_view.h"
#include "rules/units.h"

enum {
    CRASH,
    RESTORABLE,
    UNDECIDED,
    NEGATIVE,
};

typedef struct period {
    pl_type_name type;
    int64_t length;
} period;

/* ---- pprof ---- */

static bool strands_function(pl_check *check, const pl_dataset *data)
{
    bool *is_stored = PL_NEW(check->scratch, bool, data->locations.count);
    bool *is_dropped = PL_NEW(check->scratch, bool, data->locations.count);
    PL_EACH_ROW (sample, data->samples) {
        bool *marks = pl_pyroscope_stores(data, sample) ? is_stored : is_dropped;
        PL_EACH_ITEM (frame, pl_sample_frames(data, sample))
            marks[pl_row_of(data->frames.location[frame])] = true;
    }
    bool *stays = PL_NEW(check->scratch, bool, data->functions.count);
    stays[PL_UNSET] = true;
    PL_EACH_ROW (location, data->locations)
        PL_EACH_ITEM (line, data->locations.lines[location])
            stays[pl_row_of(data->lines.function[line])] |=
                is_stored[location] || !is_dropped[location];
    PL_EACH_ROW (location, data->locations)
        PL_EACH_ITEM (line, data->locations.lines[location])
            if (!stays[pl_row_of(data->lines.function[line])])
                return true;
    return false;
}

static void add_blank_type(pl_editor *edit, pl_hit hit)
{
    pl_replace_list(edit, hit.place, 1);
}

/* ---- OTLP ---- */

static pl_type_name type_in(const pl_dataset *data, const pl_value_types *types, pl_span rows)
{
    if (rows.count == 0)
        return (pl_type_name){{0}, {0}};
    return (pl_type_name){pl_text(data, types->name[rows.start]),
                          pl_text(data, types->unit[rows.start])};
}

static bool is_count(pl_str unit)
{
    const char *usual = pl_usual_unit(unit);
    return !usual || strcmp(usual, "count") == 0;
}

static bool is_time(pl_str unit)
{
    return !is_count(unit) && strcmp(pl_usual_unit(unit), "bytes") != 0;
}

/* A period of 1 says that the values need no scaling. That is true of any but a count of ticks, and
 * of those too if the period's type is their own. A longer period is in the unit of the values,
 * unless they are counts. The result has no name if the evidence gives none. */
static period infer_period(pl_check *check, uint32_t profile)
{
    const pl_dataset *data = check->data;
    pl_type_name own = type_in(data, &data->sample_types, data->profiles.sample_types[profile]);
    period known = {type_in(data, &data->period_types, data->profiles.period_type[profile]),
                    data->profiles.period[profile]};
    if (known.type.name.size > 0)
        return is_count(own.unit) && is_time(known.type.unit) ? (period){0}
                                                              : (period){known.type, 1};
    if (known.length == 0 || known.length == 1)
        return (period){own, 1};

    pl_type_name given = pl_given_types(check->settings, check->scratch).period_type;
    if (given.name.size > 0)
        return (period){given, known.length};
    bool has_other_unit = known.type.unit.size > 0 && !pl_str_equal(known.type.unit, own.unit);
    if (has_other_unit && own.name.size > 0)
        return (period){{own.name, known.type.unit}, known.length};
    return is_count(own.unit) ? (period){0} : (period){own, known.length};
}

/* The name of its series is what follows the second colon. */
static bool has_name(pl_str type)
{
    size_t at = 0;
    for (int colons = 0; colons < 2; at++)
        colons += type.data[at] == ':';
    return type.data[at] != ':' || pl_str_is(type, PL_PYROSCOPE_SUMS);
}

static bool stores_some(const pl_dataset *data, uint32_t profile)
{
    PL_EACH_ITEM (sample, data->profiles.samples[profile])
        if (pl_pyroscope_stores(data, sample))
            return true;
    return false;
}

static void check_name(pl_check *check, const pl_dataset *data, uint32_t profile)
{
    pl_str type = pl_pyroscope_profile_type(data, profile, check->scratch);
    int64_t length = data->profiles.period[profile];
    if (length < 0 && pl_str_is(type, PL_PYROSCOPE_SCALES) &&
        pl_flag(check, NEGATIVE, pl_at(PL_PROFILE_PERIOD, profile)))
        pl_say(check, "the period is %" PRId64, length);
    if (has_name(type))
        return;

    bool has_type =
        type_in(data, &data->period_types, data->profiles.period_type[profile]).name.size > 0;
    period *found = PL_NEW(check->scratch, period, 1);
    *found = has_type && length != 0 ? (period){0} : infer_period(check, profile);
    bool is_found = found->type.name.size > 0 && found->type.name.data[0] != ':';
    if (!pl_flag_hint(check, is_found ? RESTORABLE : UNDECIDED,
                      pl_at(has_type ? PL_PROFILE_PERIOD : PL_PROFILE_PERIOD_TYPE, profile),
                      (uintptr_t)found))
        return;
    pl_say(check, "%s",
           !has_type     ? "the profile has no period type"
           : length == 0 ? "the period is 0"
                         : "a colon in a type leaves the profile without a name");
    if (is_found)
        pl_suggest(check, "give it the period %" PRId64 " %s/%s", found->length,
                   pl_excerpt(check->scratch, found->type.name),
                   pl_excerpt(check->scratch, found->type.unit));
}

static void set_period(pl_editor *edit, pl_hit hit)
{
    const period *found = pl_hinted_object(hit);
    pl_span rows = edit->data->profiles.period_type[hit.place.row];
    if (rows.count == 0)
        rows = pl_replace_list(edit, pl_at(PL_PROFILE_PERIOD_TYPE, hit.place.row), 1);
    pl_set_text(edit, pl_at(PL_PERIOD_TYPE_NAME, rows.start), found->type.name);
    pl_set_text(edit, pl_at(PL_PERIOD_TYPE_UNIT, rows.start), found->type.unit);
    edit->data->profiles.period[hit.place.row] = found->length;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (profile, data->profiles) {
        if (pl_pyroscope_converts(data)) {
            if (data->profiles.sample_types[profile].count > 0 && stores_some(data, profile))
                check_name(check, data, profile);
        } else if (data->profiles.period_type[profile].count == 0 &&
                   strands_function(check, data) &&
                   pl_flag(check, CRASH, pl_at(PL_PROFILE_PERIOD_TYPE, profile))) {
            pl_say(check, "the profile has no period type, and a function that only zero or "
                          "negative samples have");
        }
    }
}

/* clang-format off */
const pl_rule pl_rule_pyroscope_no_period = {
    .id = "pyroscope/no-period",
    .origin = PROFLINT_CONSUMER,
    .summary = "a period or period type that Pyroscope cannot do without",
    .explanation =
        "Pyroscope names an OTLP profile after its period type, and reads that only if the period "
        "is not 0. Only off_cpu/nanoseconds needs none. Where the values need no scaling the fix "
        "says so, with a period of 1. It never guesses the length of a tick, since Pyroscope "
        "multiplies samples/count by it.\n\n"
        "A pprof needs no period type, except that Pyroscope follows a nil pointer to it when it "
        "clears away the functions of the samples that it drops.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_LIMITS,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {
        [CRASH] = {
            .when = "it is a pprof, and a dropped sample leaves a function unused",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope panics, and the upload fails",
            .fix = PL_SAFE(add_blank_type, "add a blank period type"),
        },
        [RESTORABLE] = {
            .when = "it is OTLP, and the types give a period",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the request: \"invalid metric name\"",
            .fix = PL_INFERRED(set_period, "give it that period"),
        },
        [UNDECIDED] = {
            .when = "it is OTLP, and they give none",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope refuses the request: \"invalid metric name\"",
            .fix = PL_BY_HAND("have the producer write both the period and its type; --kind or "
                              "--reference can supply the type"),
        },
        [NEGATIVE] = {
            .when = "it is OTLP, and ticks of cpu have a negative period",
            .severity = PROFLINT_WARNING,
            .effect = "Pyroscope multiplies the samples by it, and then drops them all",
            .fix = PL_BY_HAND("have the producer write the time between two samples"),
        },
    },
};
