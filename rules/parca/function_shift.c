#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    uint32_t first = pl_next_outside(data->lines.function, 0, data->lines.count, 0, 1);
    if (first < data->lines.count && data->samples.count > 0 &&
        pl_flag(check, 0, pl_at(PL_LINE_FUNCTION, first)))
        pl_say(check, "a bug of its own gives each frame the name of the previous function");
}

/* clang-format off */
const pl_rule pl_rule_parca_function_shift = {
    .id = "parca/function-shift",
    .origin = PROFLINT_CONSUMER,
    .summary = "symbolized OTLP, whose function indices Parca reads one too low",
    .explanation =
        "At the revision that was read, Parca takes function index N for entry N - 1, as it would "
        "a pprof's id. It does so to every payload with a function. Shifting the indices to suit "
        "it would make the file wrong for every other reader, so repair does not.",
    .target = PL_PARCA,
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .traits = PL_REMARKS,
        .effect = "Parca keeps the values, and shows them under the wrong function names",
        .fix = PL_BY_HAND("send Parca a pprof instead: `proflint convert --to pprof`"),
    }},
};
