#include "model/trace.h"
#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, 0, PL_FORMAT_PERFETTO, PL_TRACE_MISSING_PACKET);
}

/* clang-format off */
const pl_rule pl_rule_trace_missing_packet = {
    .id = "trace/missing-packet",
    .origin = PROFLINT_CONSUMER,
    .summary = "a gap in the numbers of a heap profile's packets",
    .explanation =
        "heapprofd numbers its packets from 0, and Perfetto counts heapprofd_missing_packet at a "
        "gap. The usual cause is a trace buffer that wrapped or was full. Samples are running "
        "totals, so a later dump makes up for a lost one, except for stacks that it leaves out as "
        "unchanged.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .traits = PL_LINGERS,
        .effect = "a dump is missing or incomplete",
        .fix = PL_BY_HAND("record again with a larger buffer, or with write_into_file"),
    }},
};
