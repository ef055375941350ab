#include "model/trace.h"
#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, 0, PL_FORMAT_PERFETTO, PL_TRACE_UNKNOWN_CLOCK);
    pl_flag_notes(check, 0, PL_FORMAT_PERFETTO, PL_TRACE_UNKNOWN_TRACE_CLOCK);
    pl_flag_notes(check, 0, PL_FORMAT_PERFETTO, PL_TRACE_UNLINKED_CLOCK);
}

/* clang-format off */
const pl_rule pl_rule_trace_clock_sync = {
    .id = "trace/clock-sync",
    .origin = PROFLINT_CONSUMER,
    .summary = "a time that no snapshot links to the trace's clock",
    .explanation =
        "A heap dump is timed on MONOTONIC_COARSE, and a sample on its packet's clock. Clock "
        "snapshots link those to the clock of the trace. Without one, Perfetto drops the dump or "
        "sample and counts a clock_sync_failure, and so it is left out here too. Chrome's "
        "streaming samples keep their own time instead.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .traits = PL_LINGERS,
        .effect = "Perfetto drops them, and they are in no total here",
        .fix = PL_BY_HAND("keep the clock_snapshot packets when a trace is filtered or split; one "
                          "can also be appended to the file"),
    }},
};
