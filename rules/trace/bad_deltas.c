#include "model/trace.h"
#include "validate/check.h"

enum {
    FEW,
    NEGATIVE,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, FEW, PL_FORMAT_PERFETTO, PL_TRACE_FEW_DELTAS);
    pl_flag_notes(check, NEGATIVE, PL_FORMAT_PERFETTO, PL_TRACE_NEGATIVE_TIME);
}

/* clang-format off */
const pl_rule pl_rule_trace_bad_deltas = {
    .id = "trace/bad-deltas",
    .origin = PROFLINT_CONSUMER,
    .summary = "streaming samples without a usable time",
    .explanation =
        "Each of Chrome's streaming samples has a delta that advances its sequence's time. "
        "Perfetto drops the samples that have none, and the rest of a packet once the time is "
        "negative. They are left out here too.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [FEW] = {
            .when = "there are fewer deltas than samples",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "the samples without one are left out",
            .fix = PL_BY_HAND("have the producer write a delta for each callstack"),
        },
        [NEGATIVE] = {
            .when = "the time becomes negative",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "the rest of the packet is left out",
            .fix = PL_BY_HAND("check the producer's deltas, and the reference time of its thread"),
        },
    },
};
