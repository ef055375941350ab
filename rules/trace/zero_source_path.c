#include "model/trace.h"
#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, 0, PL_FORMAT_PERFETTO, PL_TRACE_ZERO_SOURCE_PATH);
}

/* clang-format off */
const pl_rule pl_rule_trace_zero_source_path = {
    .id = "trace/zero-source-path",
    .origin = PROFLINT_CONSUMER,
    .summary = "a frame whose source path is set to 0",
    .explanation =
        "An id of 0 means none for a function name, a build id and a mapping. For a source path "
        "Perfetto takes it as a failed lookup, and loses the whole stack without counting that in "
        "any stat.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "Perfetto silently loses every stack with the frame",
        .fix = PL_SAFE(NULL, "read it as a frame without a source path"),
    }},
};
