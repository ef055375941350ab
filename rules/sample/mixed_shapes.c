#include "base/sum.h"
#include "repair/edit.h"

enum {
    MIXED,
    UNTIMED,
    PARTLY_TIMED,
    OVERFLOWING,
};

static const char *shape_of(const pl_dataset *data, uint32_t sample)
{
    static const char *const shapes[2][2] = {{NULL, "only timestamps"},
                                             {"a total", "a value for each timestamp"}};
    if (!pl_has_its_values(data, sample, 1))
        return NULL;
    return shapes[data->samples.values[sample].count > 0]
                 [data->samples.timestamps[sample].count > 0];
}

static bool can_add_up(const pl_dataset *data, uint32_t sample)
{
    pl_sum total = {0};
    PL_EACH_ITEM (row, data->samples.values[sample])
        pl_sum_add(&total, data->values.value[row]);
    return pl_sum_fits_int64(total);
}

static bool has_total(const pl_dataset *data, pl_span samples)
{
    PL_EACH_ITEM (sample, samples)
        if (data->samples.timestamps[sample].count == 0 && data->samples.values[sample].count > 0)
            return true;
    return false;
}

/* The hint of a mixed sample leads to its profile's samples, which the first fix takes. */
static void check_profile(pl_check *check, const pl_dataset *data, pl_span samples)
{
    const char *first = NULL;
    pl_span *to_mend = NULL;
    unsigned kind = MIXED;
    PL_EACH_ITEM (sample, samples) {
        const char *shape = shape_of(data, sample);
        first = first ? first : shape;
        if (shape && shape != first && !to_mend) {
            to_mend = pl_alloc_copy(check->scratch, &samples, 1, 1, sizeof samples);
            kind = has_total(data, samples) ? PARTLY_TIMED : MIXED;
        }
        if (shape && shape != first &&
            pl_flag_hint(check, kind, pl_at_row(PL_SAMPLES, sample), (uintptr_t)to_mend))
            pl_say(check, "the sample has %s, and the profile's first has %s", shape, first);

        uint32_t values = data->samples.values[sample].count;
        if (values > 1 && data->samples.timestamps[sample].count == 0 &&
            pl_flag(check, can_add_up(data, sample) ? UNTIMED : OVERFLOWING,
                    pl_at(PL_SAMPLE_VALUES, sample)))
            pl_say(check, "the sample has %" PRIu32 " values, and no timestamps", values);
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (!pl_follows(data, PL_EVENT_VALUES))
        return;
    PL_EACH_ROW (profile, data->profiles)
        check_profile(check, data, data->profiles.samples[profile]);
}

/* Writes out what a sample with only timestamps counts as. */
static void give_ones(pl_editor *edit, uint32_t sample)
{
    if (edit->data->samples.values[sample].count > 0)
        return;
    pl_span ones = pl_replace_list(edit, pl_at(PL_SAMPLE_VALUES, sample),
                                   edit->data->samples.timestamps[sample].count);
    PL_EACH_ITEM (row, ones)
        edit->data->values.value[row] = 1;
}

static void give_all_values(pl_editor *edit, pl_hit hit)
{
    pl_span *samples = pl_hinted_object(hit);
    PL_EACH_ITEM (sample, *samples)
        give_ones(edit, sample);
    samples->count = 0;
}

static void give_all_totals(pl_editor *edit, pl_hit hit)
{
    pl_span *samples = pl_hinted_object(hit);
    PL_EACH_ITEM (sample, *samples) {
        if (edit->data->samples.timestamps[sample].count == 0)
            continue;
        give_ones(edit, sample);
        if (can_add_up(edit->data, sample))
            pl_total_sample(edit, sample);
        else
            pl_replace_list(edit, pl_at(PL_SAMPLE_TIMESTAMPS, sample), 0);
    }
    samples->count = 0;
}

static void add_up(pl_editor *edit, pl_hit hit)
{
    pl_total_sample(edit, hit.place.row);
}

#define MISCOUNTED \
    "readers that go by the first sample miscount the others, and profcheck refuses the payload"
#define REFUSED "Pyroscope, Parca and profcheck refuse the payload"

/* clang-format off */
const pl_rule pl_rule_sample_mixed_shapes = {
    .id = "sample/mixed-shapes",
    .origin = PROFLINT_SPEC,
    .summary = "OTLP samples of different shapes",
    .explanation =
        "From layout 1.8 a sample has only timestamps, one total, or a value for each timestamp, "
        "and a profile's samples should all have one of those shapes. Several values without "
        "timestamps are none of them: they are added up here, but may be the columns of an "
        "earlier layout.\n\n"
        "The fixes wait for a target that minds, or for --select. Dropping timestamps changes no "
        "total, so it counts for nothing against --max-loss.",
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_SAMPLES),
    .check_dataset = check_dataset,
    .cases = {
        [MIXED] = {
            .when = "all have timestamps, and only some have values",
            .severity = PROFLINT_WARNING,
            .traits = PL_FOR_TARGETS,
            .effect = MISCOUNTED,
            .fix = PL_SAFE(give_all_values, "write the 1 that each bare timestamp counts as"),
        },
        [UNTIMED] = {
            .when = "a sample has several values and no timestamps",
            .severity = PROFLINT_WARNING,
            .traits = PL_FOR_TARGETS,
            .effect = REFUSED,
            .fix = PL_INFERRED(add_up, "add them up"),
        },
        [PARTLY_TIMED] = {
            .when = "only some have timestamps",
            .severity = PROFLINT_WARNING,
            .traits = PL_FOR_TARGETS,
            .effect = MISCOUNTED,
            .fix = PL_LOSSY(give_all_totals, "give every sample a total, and drop the timestamps"),
        },
        [OVERFLOWING] = {
            .when = "the sum of such values leaves int64",
            .severity = PROFLINT_WARNING,
            .effect = REFUSED,
        },
    },
};
