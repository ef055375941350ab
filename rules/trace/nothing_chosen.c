#include "model/trace.h"
#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, 0, PL_FORMAT_PERFETTO, PL_TRACE_NOTHING_CHOSEN);
}

/* clang-format off */
const pl_rule pl_rule_trace_nothing_chosen = {
    .id = "trace/nothing-chosen",
    .origin = PROFLINT_CONSUMER,
    .summary = "a --pid, --heap or --at that matches nothing in the trace",
    .explanation =
        "An empty profile would look like a process that allocated nothing. The message lists "
        "what there is to choose from. --at is in nanoseconds on the trace's clock, which usually "
        "counts from boot, not from the start of the recording.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = "there is nothing to check, show or convert",
        .fix = PL_BY_HAND("choose from what the trace has, or leave the option out"),
    }},
};
