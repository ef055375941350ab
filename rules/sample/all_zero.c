#include "model/attribute.h"
#include "repair/edit.h"

static bool is_all_zero(const pl_dataset *data, pl_span values)
{
    PL_EACH_ITEM (row, values)
        if (data->values.value[row] != 0)
            return false;
    return values.count > 0;
}

/* Profiles that are the columns of one pprof need their zeros, to stay aligned. */
static bool has_columns(const pl_dataset *data)
{
    PL_EACH_ROW (pair, data->pairs)
        if (pl_str_is(pl_pair_key(data, pair), PL_KEY_TYPE_ORDER))
            return true;
    return false;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (has_columns(data))
        return;
    PL_EACH_ROW (sample, data->samples)
        if (is_all_zero(data, data->samples.values[sample]) &&
            data->samples.timestamps[sample].count == 0 &&
            pl_flag(check, 0, pl_at(PL_SAMPLE_VALUES, sample)))
            pl_say(check, "every value of the sample is 0");
}

/* clang-format off */
const pl_rule pl_rule_sample_all_zero = {
    .id = "sample/all-zero",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a sample whose values are all 0",
    .explanation =
        "It adds nothing to any view. Go's heap profiles have them, for stacks that allocated "
        "only since the last collection. In OTLP it is kept if it has timestamps, or if the "
        "profiles are the columns of one pprof.",
    .needs_sure_layout = true,
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_SAMPLES),
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .traits = PL_WASTE,
        .effect = "the file is larger than it need be",
        .fix = PL_SAFE(pl_fix_by_dropping_sample, "drop the sample"),
    }},
};
