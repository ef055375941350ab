#include "transform/delta/difference.h"

#include <inttypes.h>

enum {
    LONGEST_LIST_OF_AMOUNTS = 240,
};

typedef struct subtraction {
    pl_pairing *pairing;
    pl_delta *delta;
    uint32_t *lines;   /* by a sample's number: its line in the group in hand, from 1 */
    bool *has_fallen;  /* by the same, in any group */
    pl_buffer amounts; /* by which counters fell */
} subtraction;

static pl_span samples_of(const pl_series *series)
{
    return series->rows->data->profiles.samples[series->profile];
}

/* The series of BEFORE that is to be taken off; NULL if none is. */
static const pl_series *subtrahend_of(const subtraction *s, const pl_series *series)
{
    bool is_kept = series->kind == PL_GAUGE && !s->delta->choices->subtracts_gauges;
    return is_kept || s->pairing->is_reset[series->process] ? NULL : series->partner;
}

static void add_lines(subtraction *s, pl_differences *found, const pl_series *series)
{
    const uint32_t *numbers = series->rows->numbers[PL_SAMPLES];
    PL_EACH_ITEM (sample, samples_of(series)) {
        if (s->lines[numbers[sample]] != 0)
            continue;
        PL_PUSH(s->delta->arena, found->lines) = (pl_exemplar){series->rows, sample};
        s->lines[numbers[sample]] = (uint32_t)found->lines.count;
    }
}

static void note_fall(subtraction *s, const pl_series *earlier, uint32_t sample)
{
    bool *has_fallen = &s->has_fallen[earlier->rows->numbers[PL_SAMPLES][sample]];
    pl_observation *first = *has_fallen ? NULL : pl_observe(&s->delta->seen, PL_SEEN_VANISHED);
    *has_fallen = true;
    if (first) {
        first->data = earlier->rows->data;
        first->place = pl_at_row(PL_SAMPLES, sample);
    }
}

static void note_amount(subtraction *s, const pl_series *earlier, pl_sum amount)
{
    pl_arena *arena = s->delta->arena;
    const pl_dataset *data = earlier->rows->data;
    if (s->amounts.size < LONGEST_LIST_OF_AMOUNTS)
        pl_append_format(&s->amounts, "%s%s %s (%.3g%%)", s->amounts.size > 0 ? ", " : "",
                         pl_sum_text(arena, amount),
                         pl_excerpt(arena, pl_text(data, data->sample_types.name[earlier->type])),
                         pl_sum_percent(amount, earlier->total));
}

/* Lifts the differences of a counter that fell to 0. */
static void clamp(subtraction *s, pl_series *earlier, pl_sum *sums)
{
    const uint32_t *numbers = earlier->rows->numbers[PL_SAMPLES];
    bool has_fall = false;
    earlier->fall = earlier->fallen = (pl_sum){0};
    PL_EACH_ITEM (sample, samples_of(earlier)) {
        if (PL_LIKELY(!pl_sum_is_negative(sums[s->lines[numbers[sample]] - 1])))
            continue;
        has_fall = true;
        note_fall(s, earlier, sample);
        pl_sum_add_sum(&earlier->fallen, pl_amount_in(earlier, sample));
    }
    if (!has_fall)
        return;

    /* Only now, since several samples may share a line. */
    PL_EACH_ITEM (sample, samples_of(earlier)) {
        pl_sum *sum = &sums[s->lines[numbers[sample]] - 1];
        if (!pl_sum_is_negative(*sum))
            continue;
        pl_sum_subtract_sum(&earlier->fall, *sum);
        *sum = (pl_sum){0};
    }
    note_amount(s, earlier, earlier->fall);
}

/* `sums` has room for each line. */
static void subtract_column(subtraction *s, pl_differences *found, uint32_t column, pl_sum *sums)
{
    const pl_series *series = &found->series[column];
    const pl_series *earlier = subtrahend_of(s, series);
    memset(sums, 0, found->lines.count * sizeof *sums);
    PL_EACH_ITEM (sample, samples_of(series))
        pl_sum_add_sum(&sums[s->lines[series->rows->numbers[PL_SAMPLES][sample]] - 1],
                       pl_amount_in(series, sample));
    pl_span taken_off = earlier ? samples_of(earlier) : (pl_span){0};
    PL_EACH_ITEM (sample, taken_off)
        pl_sum_subtract_sum(&sums[s->lines[earlier->rows->numbers[PL_SAMPLES][sample]] - 1],
                            pl_amount_in(earlier, sample));
    if (earlier && series->kind != PL_GAUGE)
        clamp(s, series->partner, sums);

    const pl_dataset *data = series->rows->data;
    pl_column_change change = {
        .name = pl_text(data, data->sample_types.name[series->type]),
        .unit = pl_text(data, data->sample_types.unit[series->type]),
        .kind = series->kind,
        .before = series->partner ? series->partner->total : (pl_sum){0},
        .after = series->total,
    };
    pl_arena *arena = s->delta->arena;
    for (size_t line = 0; line < found->lines.count; line++) {
        pl_sum_add_sum(&change.result, sums[line]);
        pl_sum_add_magnitude(&change.weight, (int64_t)sums[line].low);
        found->values[line * found->group->column_count + column] = (int64_t)sums[line].low;
        pl_observation *first =
            pl_sum_fits_int64(sums[line]) ? NULL : pl_observe(&s->delta->seen, PL_SEEN_OVERFLOW);
        if (first)
            first->message =
                pl_format(arena, "%s of one stack comes to %s, which exceeds 64 bits",
                          pl_name_series(series, arena), pl_sum_text(arena, sums[line]));
    }
    PL_PUSH(arena, s->delta->columns) = change;
}

static bool is_same_profile(const pl_series *a, const pl_series *b)
{
    return b && a->rows == b->rows && a->profile == b->profile;
}

static void subtract_group(subtraction *s, pl_differences *found)
{
    pl_arena *arena = s->delta->arena;
    uint32_t width = found->group->column_count;
    if (width > 0) {
        size_t usual = samples_of(found->series).count;
        found->lines.capacity = usual + usual / 8;
        found->lines.items = pl_alloc(arena, found->lines.capacity, sizeof *found->lines.items);
    }

    const pl_series *last = NULL;
    for (uint32_t i = 0; i < 2 * width; i++) {
        const pl_series *series =
            i < width ? &found->series[i] : subtrahend_of(s, &found->series[i - width]);
        if (!series || is_same_profile(series, last))
            continue;
        add_lines(s, found, series);
        last = series;
    }

    found->values = pl_alloc(arena, found->lines.count, PL_MAX(width, 1) * sizeof *found->values);
    pl_sum *sums = pl_alloc(arena, found->lines.count, sizeof *sums);
    for (uint32_t column = 0; column < width; column++)
        subtract_column(s, found, column, sums);
    for (size_t i = 0; i < found->lines.count; i++)
        s->lines[found->lines.items[i].rows->numbers[PL_SAMPLES][found->lines.items[i].sample]] = 0;
}

/* The counters of processes that AFTER lacks. */
static void note_departed(subtraction *s)
{
    const pl_snapshot *before = &s->pairing->before;
    for (size_t i = 0; i < before->series.count; i++) {
        const pl_series *series = &before->series.items[i];
        if (series->partner || series->kind == PL_GAUGE || pl_sum_equal(series->total, (pl_sum){0}))
            continue;
        PL_EACH_ITEM (sample, samples_of(series))
            if (!pl_sum_equal(pl_amount_in(series, sample), (pl_sum){0}))
                note_fall(s, series, sample);
        note_amount(s, series, series->total);
    }
}

const pl_differences *pl_find_differences(pl_pairing *pairing)
{
    pl_delta *delta = pairing->delta;
    size_t numbers = pl_sample_number_limit(&pairing->identities);
    subtraction s = {pairing, delta, PL_NEW(delta->arena, uint32_t, numbers),
                     PL_NEW(delta->arena, bool, numbers), .amounts.arena = delta->arena};

    delta->columns.count = 0;
    delta->columns.capacity = pairing->after.series.count;
    delta->columns.items =
        pl_alloc(delta->arena, delta->columns.capacity, sizeof(pl_column_change));
    delta->seen.of[PL_SEEN_VANISHED] = delta->seen.of[PL_SEEN_OVERFLOW] = (pl_observation){0};

    const pl_snapshot *after = &pairing->after;
    pl_differences *all = PL_NEW(delta->arena, pl_differences, after->groups.count);
    const pl_series *series = after->series.items;
    for (size_t i = 0; i < after->groups.count; i++) {
        all[i].group = after->groups.items[i];
        all[i].series = series;
        subtract_group(&s, &all[i]);
        series += all[i].group->column_count;
    }
    note_departed(&s);

    pl_observation *vanished = &delta->seen.of[PL_SEEN_VANISHED];
    if (vanished->count > 0)
        vanished->message = pl_format(
            delta->arena, "%" PRIu64 " stack%s fell or %s gone in AFTER, which lacks %s of BEFORE",
            vanished->count, pl_plural(vanished->count), vanished->count == 1 ? "is" : "are",
            pl_buffer_text(&s.amounts));
    return all;
}
