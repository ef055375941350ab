#include "model/trace.h"
#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, 0, PL_FORMAT_PERFETTO, PL_TRACE_REFUSED);
}

/* clang-format off */
const pl_rule pl_rule_trace_refused = {
    .id = "trace/refused",
    .origin = PROFLINT_CONSUMER,
    .summary = "a packet at which Perfetto gives up the import",
    .explanation =
        "Perfetto refuses a whole trace for a packet that needs incremental state or a private "
        "clock but is on no sequence, and for packets compressed with both deflate and zstd. The "
        "profile can be read regardless.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "Perfetto refuses the trace",
        .fix = PL_SAFE(NULL, "read the packet all the same"),
    }},
};
