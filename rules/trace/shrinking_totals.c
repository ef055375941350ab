#include "model/trace.h"
#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, 0, PL_FORMAT_PERFETTO, PL_TRACE_SHRINKING_TOTAL);
}

/* clang-format off */
const pl_rule pl_rule_trace_shrinking_totals = {
    .id = "trace/shrinking-totals",
    .origin = PROFLINT_CONSUMER,
    .summary = "a running total of a heap that falls",
    .explanation =
        "The four numbers of a heap sample count from the start of the recording, so none can "
        "fall. Perfetto drops a sample where one does and counts heapprofd_malformed_packet. The "
        "stack keeps its earlier totals, there and here.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .traits = PL_LINGERS,
        .effect = "the sample is left out, and its stack keeps the earlier totals",
        .fix = PL_BY_HAND("have the producer write totals since the start, not since the last "
                          "dump"),
    }},
};
