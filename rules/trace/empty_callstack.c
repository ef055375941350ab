#include "model/trace.h"
#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, 0, PL_FORMAT_PERFETTO, PL_TRACE_EMPTY_CALLSTACK);
}

/* clang-format off */
const pl_rule pl_rule_trace_empty_callstack = {
    .id = "trace/empty-callstack",
    .origin = PROFLINT_CONSUMER,
    .summary = "a callstack with no frames",
    .explanation =
        "Perfetto counts stackprofile_empty_callstack. It drops a heap or streaming sample that "
        "has such a stack, and keeps a perf sample out of its flame graph. traced_perf writes one "
        "where it was not asked to unwind, or had nothing to unwind.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "the samples are missing from Perfetto's flame graph",
        .fix = PL_SAFE(NULL, "keep their weight under [unknown]"),
    }},
};
