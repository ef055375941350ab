#include "repair/fates.h"
#include "rules/pyroscope_view.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    uint64_t most = pl_pyroscope_limit(check, "depth");
    PL_EACH_ROW (sample, data->samples) {
        uint32_t depth = pl_sample_frames(data, sample).count;
        if (depth > most && pl_pyroscope_stores(data, sample) &&
            pl_flag_hint(check, 0, pl_at_row(PL_SAMPLES, sample), most))
            pl_say(check, "the stack has %" PRIu32 " locations, and pyroscope.depth is %" PRIu64,
                   depth, most);
    }
}

static void cut(pl_editor *edit, pl_hit hit)
{
    pl_cut_stack(edit, hit.place.row, (uint32_t)hit.hint);
}

/* clang-format off */
const pl_rule pl_rule_pyroscope_depth_limit = {
    .id = "pyroscope/depth-limit",
    .origin = PROFLINT_CONSUMER,
    .summary = "a stack deeper than Pyroscope keeps",
    .explanation =
        "Pyroscope keeps the pyroscope.depth locations nearest the root, 1,000, and says nothing. "
        "The fix does the same in the open: the weight goes to the deepest caller that stays, and "
        "counts against --max-loss.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_LIMITS,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "Pyroscope cuts off the leaf end, where the work was done",
        .fix = PL_LOSSY(cut, "fold the stack into its deepest caller within the limit"),
    }},
};
