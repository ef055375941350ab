#include "model/trace.h"
#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    if (pl_has_damage(document, PL_DAMAGE_PAYLOAD_CUT) ||
        pl_has_damage(document, PL_DAMAGE_STREAM_CUT))
        return;
    pl_flag_notes(check, 0, PL_FORMAT_PERFETTO, PL_TRACE_UNFINISHED_DUMP);
}

/* clang-format off */
const pl_rule pl_rule_trace_unfinished_dump = {
    .id = "trace/unfinished-dump",
    .origin = PROFLINT_CONSUMER,
    .summary = "a heap dump whose last packet never came",
    .explanation =
        "A dump may take several packets, all but the last of which say `continued`. If the trace "
        "ends or its sequence starts anew before the last, Perfetto drops the dump without a "
        "word: it has the stat heapprofd_non_finalized_profile, but never raises it. The dump is "
        "left out here too, since a part of one would mix two moments. In a trace that is cut "
        "short, input/truncated is the finding.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .traits = PL_LINGERS,
        .effect = "the dump is left out, and the profile is that of the one before",
        .fix = PL_BY_HAND("let the session end by itself, or give it a longer "
                          "data_source_stop_timeout_ms"),
    }},
};
