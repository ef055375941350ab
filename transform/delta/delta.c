#include "transform/delta/delta.h"

#include "transform/delta/difference.h"
#include "transform/delta/interval.h"
#include "transform/delta/reset.h"

enum {
    MOST_TYPES_NAMED = 8,
};

static void check_order(pl_delta *delta, const pl_series *series)
{
    int64_t gap = pl_interval_of(series).gap;
    if (gap < 0 && delta->seen.of[PL_SEEN_SWAPPED].count == 0)
        pl_observe(&delta->seen, PL_SEEN_SWAPPED)->message = pl_format(
            delta->arena, "AFTER was taken %.6g seconds earlier than BEFORE", (double)gap / -1e9);
}

/* Why one input is no snapshot; NULL if it may be one. */
static const char *find_sign_of_delta(const pl_series *series, bool minds_duration)
{
    if (minds_duration && pl_has_duration(series))
        return "a duration of its own";
    return series->has_negatives && series->kind != PL_GAUGE ? "negative values" : NULL;
}

/* As far as a counter shows it, which then has the same value for every stack. */
static bool is_own_partner(const pl_series *series)
{
    return pl_has_same_window(series) && pl_sum_equal(series->total, series->partner->total) &&
           pl_sum_equal(series->partner->fall, (pl_sum){0});
}

static void check_for_deltas(pl_delta *delta, const pl_series *series)
{
    const pl_dataset *data = series->rows->data;
    if (delta->seen.of[PL_SEEN_ALREADY_DELTA].count > 0 || is_own_partner(series) ||
        pl_lists_type(delta->choices->gauges, data, series->type))
        return;
    bool accumulates =
        pl_interval_of(series).has_one_start || pl_is_marked_cumulative(data, series->type);
    const char *earlier = find_sign_of_delta(series->partner, !accumulates);
    const char *later = find_sign_of_delta(series, !accumulates);
    if (!earlier && !later)
        return;

    pl_observation *seen = pl_observe(&delta->seen, PL_SEEN_ALREADY_DELTA);
    const char *type = pl_name_series(series, delta->arena);
    if (earlier && later && strcmp(earlier, later) == 0)
        seen->message = pl_format(
            delta->arena, "%s has %s in each input, so they are deltas already", type, later);
    else
        seen->message = pl_format(delta->arena, "%s has %s in %s, so that is a delta already", type,
                                  later ? later : earlier, later ? "AFTER" : "BEFORE");
    /* Such as CPU time, of which there are no snapshots to be had. */
    if (delta->usual_kind(pl_text(data, data->sample_types.name[series->type])) == PL_KIND_UNKNOWN)
        seen->advice = "use them as they are, or compare them with --gauge for every type and "
                       "--gauges subtract";
}

static void check_kinds(pl_delta *delta, const pl_snapshot *after)
{
    pl_numbering names = {.arena = delta->arena};
    pl_buffer list = {.arena = delta->arena};
    for (size_t i = 0; i < after->series.count && names.keys.count < MOST_TYPES_NAMED; i++) {
        const pl_series *series = &after->series.items[i];
        const pl_dataset *data = series->rows->data;
        pl_str name = pl_text(data, data->sample_types.name[series->type]);
        size_t known = names.keys.count;
        if (series->kind == PL_KIND_UNKNOWN && pl_number(&names, name) > known)
            pl_append_format(&list, "%s%s", known > 0 ? "," : "",
                             name.size > 0 ? pl_excerpt(delta->arena, name)
                                           : pl_name_series(series, delta->arena));
    }
    if (names.keys.count == 0)
        return;
    const char *text = pl_buffer_text(&list);
    delta->seen.of[PL_SEEN_UNKNOWN_KIND] = (pl_observation){
        .count = 1,
        .message =
            pl_format(delta->arena, "it is not known whether the values of %s accumulate", text),
        .advice = pl_format(delta->arena,
                            "give --counter %s if they count from the start of the process, or "
                            "--gauge for those that describe a moment",
                            text),
    };
}

/* Leaves only the first observation that rules a delta out, and returns whether there is one. */
static bool keep_root_cause(pl_observations *seen)
{
    for (pl_observation_kind kind = PL_SEEN_INCOMPATIBLE; kind <= PL_SEEN_OVERFLOW; kind++) {
        pl_observation cause = seen->of[kind];
        if (cause.count == 0)
            continue;
        *seen = (pl_observations){0};
        seen->of[kind] = cause;
        return true;
    }
    return false;
}

bool pl_subtract(pl_delta *delta)
{
    pl_pairing pairing;
    if (!pl_pair_series(&pairing, delta))
        return false;
    pairing.is_reset = PL_NEW(delta->arena, bool, pairing.processes.keys.count + 1);
    const pl_differences *differences = pl_find_differences(&pairing);
    bool has_reset = false;
    for (size_t i = 0; i < pairing.after.series.count; i++) {
        const pl_series *series = &pairing.after.series.items[i];
        if (!series->partner)
            continue;
        check_order(delta, series);
        check_for_deltas(delta, series);
        has_reset |= pl_check_for_reset(&pairing, series);
    }
    check_kinds(delta, &pairing.after);

    if (has_reset && delta->choices->takes_reset)
        differences = pl_find_differences(&pairing);
    if (keep_root_cause(&delta->seen))
        return false;
    pl_write_differences(&pairing, differences);
    return true;
}
