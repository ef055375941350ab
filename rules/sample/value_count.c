#include "repair/edit.h"

enum {
    SURPLUS_ZEROS,
    UNPAIRED,
};

static bool has_only_zeros_past(const pl_dataset *data, pl_span values, uint32_t types)
{
    for (uint32_t i = types; i < values.count; i++)
        if (data->values.value[values.start + i] != 0)
            return false;
    return values.count > types;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (profile, data->profiles) {
        uint32_t types = data->profiles.sample_types[profile].count;
        PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
            pl_span values = data->samples.values[sample];
            if (values.count != types &&
                pl_flag_hint(check,
                             has_only_zeros_past(data, values, types) ? SURPLUS_ZEROS : UNPAIRED,
                             pl_at(PL_SAMPLE_VALUES, sample), types))
                pl_say(check, "expected %" PRIu32 " value%s, found %" PRIu32, types,
                       pl_plural(types), values.count);
        }
    }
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
    .summary = "a sample without exactly one value for each sample type",
    .explanation =
        "Values pair with types by position. When the counts differ the pairing is a guess, so "
        "the fix drops the sample, which changes the totals. Only zeros past the last type can go "
        "without loss.",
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
    },
};
