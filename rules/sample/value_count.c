#include "repair/edit.h"

enum {
    SURPLUS_ZEROS,
    UNPAIRED,
    SERIES,
    NOTHING,
};

static bool has_only_zeros_past(const pl_dataset *data, pl_span values, uint32_t types)
{
    for (uint32_t i = types; i < values.count; i++)
        if (data->values.value[values.start + i] != 0)
            return false;
    return values.count > types;
}

static void flag_columns(pl_check *check, uint32_t sample, uint32_t types)
{
    const pl_dataset *data = check->data;
    pl_span values = data->samples.values[sample];
    unsigned kind = has_only_zeros_past(data, values, types) ? SURPLUS_ZEROS : UNPAIRED;
    if (pl_flag_hint(check, pl_is_series(data, sample, types) ? SERIES : kind,
                     pl_at(PL_SAMPLE_VALUES, sample), types))
        pl_say(check, "expected %" PRIu32 " value%s, found %" PRIu32, types, pl_plural(types),
               values.count);
}

static void flag_events(pl_check *check, uint32_t sample)
{
    const pl_dataset *data = check->data;
    pl_span values = data->samples.values[sample];
    uint32_t timestamps = data->samples.timestamps[sample].count;
    if (values.count == 0) {
        if (pl_flag(check, NOTHING, pl_at(PL_SAMPLE_VALUES, sample)))
            pl_say(check, "the sample has neither a value nor a timestamp");
    } else if (pl_flag_hint(
                   check, has_only_zeros_past(data, values, timestamps) ? SURPLUS_ZEROS : UNPAIRED,
                   pl_at(PL_SAMPLE_VALUES, sample), timestamps)) {
        pl_say(check, "the sample has %" PRIu32 " value%s for %" PRIu32 " timestamp%s",
               values.count, pl_plural(values.count), timestamps, pl_plural(timestamps));
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (profile, data->profiles) {
        uint32_t types = data->profiles.sample_types[profile].count;
        PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
            if (PL_LIKELY(pl_has_its_values(data, sample, types)))
                continue;
            if (pl_follows(data, PL_EVENT_VALUES))
                flag_events(check, sample);
            else
                flag_columns(check, sample, types);
        }
    }
}

static void split(pl_editor *edit, pl_hit hit)
{
    pl_split_sample(edit, hit.place.row);
}

static void trim(pl_editor *edit, pl_hit hit)
{
    pl_span values = edit->data->samples.values[hit.place.row];
    for (uint32_t i = (uint32_t)hit.hint; i < values.count; i++)
        pl_drop_row(edit, PL_VALUES, values.start + i);
}

/* clang-format off */
const pl_rule pl_rule_sample_value_count = {
    .id = "sample/value-count",
    .origin = PROFLINT_SPEC,
    .summary = "a sample with too many or too few values",
    .explanation =
        "Values pair by position with sample types or, from OTLP 1.8, with timestamps. When the "
        "counts differ the pairing is a guess, so the fix drops the sample, which changes the "
        "totals. Only zeros past the last type can go without loss.",
    .stage = PL_STAGE_VALUES,
    .needs = PL_TABLE_BIT(PL_SAMPLE_TYPES) | PL_TABLE_BIT(PL_SAMPLES),
    .check_dataset = check_dataset,
    .cases = {
        [SURPLUS_ZEROS] = {
            .when = "the surplus values are zeros",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_SAFE(trim, "drop the surplus zeros"),
        },
        [UNPAIRED] = {
            .when = "otherwise",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_LOSSY(pl_fix_by_dropping_sample, "drop this sample"),
        },
        [SERIES] = {
            .when = "up to OTLP 1.7, the one sample type has a value for each timestamp",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = "backends refuse the profile, or read only each sample's first value",
            .fix = PL_INFERRED(split, "write one sample for each value and its timestamp"),
        },
        [NOTHING] = {
            .when = "from OTLP 1.8, it has neither values nor timestamps",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = "Pyroscope, Parca and profcheck refuse the payload",
            .fix = PL_LOSSY(pl_fix_by_dropping_sample, "drop this sample"),
        },
    },
};
