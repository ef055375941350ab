#include "model/equal.h"
#include "repair/absorb.h"
#include "rules/pyroscope_view.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    pl_equality equality = {.data = data, .arena = check->scratch};
    const uint32_t *firsts = pl_first_equal(&equality, PL_SAMPLES);
    if (!equality.has_twins[PL_SAMPLES])
        return;

    int64_t *sums = pl_start_sums(data, check->scratch);
    PL_EACH_ROW (profile, data->profiles) {
        bool needs_one_value = pl_pyroscope_needs_one_value(check, profile);
        PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
            bool would_append = data->samples.values[sample].count > 0 &&
                                data->samples.timestamps[sample].count > 0;
            if (firsts[sample] != sample && !(needs_one_value && would_append) &&
                pl_absorb(data, sums, sample, firsts[sample]) &&
                pl_flag_hint(check, 0, pl_at_row(PL_SAMPLES, sample), firsts[sample]))
                pl_say(check, "the sample has the same stack and labels as an earlier one");
        }
    }
}

static void merge(pl_editor *edit, pl_hit hit)
{
    pl_merge_sample(edit, hit.place.row, (uint32_t)hit.hint);
}

/* clang-format off */
const pl_rule pl_rule_sample_duplicate = {
    .id = "sample/duplicate",
    .origin = PROFLINT_HEURISTIC,
    .summary = "samples with the same stack and labels",
    .explanation =
        "Readers add them up, so the producer could have. Stacks are compared by content, and "
        "labels whatever the order of their keys. Samples whose sum would overflow are left "
        "apart. In OTLP the link counts too, and samples with timestamps are joined by appending "
        "them, unless that gives one several values which a chosen target would refuse.",
    .needs_sure_layout = true,
    .stage = PL_STAGE_WASTE,
    .needs = PL_ALL_TABLES,
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .traits = PL_WASTE,
        .effect = "the file is larger than it need be, and counts higher against limits on samples",
        .fix = PL_SAFE(merge, "merge them"),
    }},
};
