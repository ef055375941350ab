#include "model/legacy.h"
#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, 0, PL_FORMAT_LEGACY, PL_LEGACY_SIGNAL_FRAME);
}

/* clang-format off */
const pl_rule pl_rule_legacy_signal_frame = {
    .id = "legacy/signal-frame",
    .origin = PROFLINT_CONSUMER,
    .summary = "a frame of a CPU profile that is taken for the signal handler's",
    .explanation =
        "Where all but one in 32 records have the same second frame, pprof removes it, and then "
        "looks once more. proflint does the same, so that both show the same stacks. In a profile "
        "of few records, or of one hot loop, that frame is a real caller.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "the frame is in no view or conversion but the dump",
        .fix = PL_BY_HAND("if it is the program's own, profile a longer or more varied run"),
    }},
};
