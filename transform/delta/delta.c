#include "transform/delta/delta.h"

#include "transform/delta/difference.h"
#include "transform/delta/interval.h"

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

static bool has_total_fallen(const pl_series *series)
{
    pl_sum change = series->total;
    pl_sum_subtract_sum(&change, series->partner->total);
    return series->kind != PL_GAUGE && pl_sum_is_negative(change);
}

/* What the headers and totals show. pl_find_differences() looks at each stack. */
static void check_for_deltas(pl_delta *delta, const pl_series *series)
{
    pl_interval interval = pl_interval_of(series);
    const pl_series *earlier = series->partner;
    bool is_earlier = pl_has_duration(earlier);
    bool is_later = pl_has_duration(series);
    if (interval.has_one_start || !(is_earlier || is_later))
        return;
    bool has_negatives = interval.gap != 0 && ((is_earlier && earlier->has_negatives) ||
                                               (is_later && series->has_negatives));
    if ((!has_negatives && !has_total_fallen(series)) ||
        delta->seen.of[PL_SEEN_ALREADY_DELTA].count > 0)
        return;
    bool are_both = is_earlier && is_later;
    pl_observe(&delta->seen, PL_SEEN_ALREADY_DELTA)->message = pl_format(
        delta->arena, "%s, and %s %s, so %s already",
        are_both   ? "both inputs have durations"
        : is_later ? "AFTER has a duration"
                   : "BEFORE has a duration",
        pl_name_series(series, delta->arena),
        has_negatives ? "has negative values" : "does not accumulate from one to the other",
        are_both ? "they are deltas" : "it is a delta");
}

static void check_for_reset(pl_pairing *p, const pl_series *series)
{
    pl_delta *delta = p->delta;
    if (!has_total_fallen(series) || p->is_reset[series->process])
        return;
    p->is_reset[series->process] = true;
    pl_observation *first =
        pl_observe(&delta->seen, delta->choices->takes_reset ? PL_SEEN_RESET_TAKEN : PL_SEEN_RESET);
    if (first)
        first->message = pl_format(
            delta->arena, "the total of %s fell from %s to %s, so the process restarted%s",
            pl_name_series(series, delta->arena), pl_sum_text(delta->arena, series->partner->total),
            pl_sum_text(delta->arena, series->total),
            pl_interval_of(series).gap == 0 ? ", or the inputs are swapped" : "");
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
    for (size_t i = 0; i < pairing.after.series.count; i++) {
        const pl_series *series = &pairing.after.series.items[i];
        if (!series->partner)
            continue;
        check_order(delta, series);
        check_for_deltas(delta, series);
        check_for_reset(&pairing, series);
    }
    check_kinds(delta, &pairing.after);

    const pl_differences *differences = pl_find_differences(&pairing);
    if (keep_root_cause(&delta->seen))
        return false;
    pl_write_differences(&pairing, differences);
    return true;
}
