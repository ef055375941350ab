#include "rules/negatives.h"
#include "rules/pyroscope_view.h"

static void check_profile(pl_check *check, const pl_negatives *negatives, uint32_t profile)
{
    const pl_dataset *data = negatives->data;
    pl_span types = data->profiles.sample_types[profile];
    const pl_value_kind *kinds = pl_kinds_of_profile(data, profile, check->scratch);
    bool is_summed = pl_pyroscope_converts(data) && !pl_pyroscope_needs_one_value(check, profile);
    bool clamps_gauges = check->is_repairing && check->settings->lossy;
    PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
        pl_negative found = pl_first_negative(negatives, sample, types, kinds, PL_KIND_UNKNOWN);
        pl_negative gauge = pl_first_negative(negatives, sample, types, kinds, PL_GAUGE);
        if (gauge.row != PL_NO_ROW)
            found = clamps_gauges ? gauge : (pl_negative){PL_NO_ROW, 0};
        if (found.row == PL_NO_ROW || (is_summed && !pl_pyroscope_finds_negative(data, sample)) ||
            pl_first_negative(negatives, sample, types, kinds, PL_COUNTER).row != PL_NO_ROW)
            continue;
        if (pl_flag(check, 0, pl_at_row(PL_SAMPLES, sample)))
            pl_say(check, "%s is %" PRId64, pl_quote(check, data->sample_types.name[found.type]),
                   data->values.value[found.row]);
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    pl_negatives negatives = pl_find_negatives(data, check->scratch);
    for (uint32_t profile = 0; negatives.exist && profile < data->profiles.count; profile++)
        check_profile(check, &negatives, profile);
}

static void clamp(pl_editor *edit, pl_hit hit)
{
    for (uint32_t i = 0; i < edit->data->samples.values[hit.place.row].count; i++)
        if (pl_sample_value(edit->data, hit.place.row, i) < 0)
            pl_overwrite_value(edit, hit.place.row, i, 0);
}

/* clang-format off */
const pl_rule pl_rule_pyroscope_negative_value = {
    .id = "pyroscope/negative-value",
    .origin = PROFLINT_CONSUMER,
    .summary = "a negative value, for which Pyroscope drops the whole sample",
    .explanation =
        "One negative value costs a sample all its columns, so Pyroscope cannot show a comparison "
        "of two runs. This rule is for types such as cpu; those known as counters or gauges are "
        "the delta family's. For a negative gauge --drop-type is the better cure. If a repair with "
        "--lossy is not given that, this fix applies too, so that the sample keeps its counters.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_WASTE,
    .needs = PL_TABLE_BIT(PL_SAMPLES) | PL_TABLE_BIT(PL_SAMPLE_TYPES),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .traits = PL_COSTS_SAMPLES,
        .effect = "Pyroscope drops the sample",
        .fix = PL_LOSSY(clamp, "set the negative values to 0, and keep the others"),
    }},
};
