#include "model/trace.h"
#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, 0, PL_FORMAT_PERFETTO, PL_TRACE_NO_BUILD_ID);
}

/* clang-format off */
const pl_rule pl_rule_trace_no_build_id = {
    .id = "trace/no-build-id",
    .origin = PROFLINT_CONSUMER,
    .summary = "a binary under /data/local/tmp without a build id",
    .explanation =
        "Binaries pushed there are usually built by hand, and Perfetto counts "
        "symbolization_tmp_build_id_not_found for each that has no build id, since symbolizers "
        "find binaries by it.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .traits = PL_LINGERS,
        .effect = "its frames may not be symbolized",
        .fix = PL_BY_HAND("link it with -Wl,--build-id"),
    }},
};
