#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    if (document->format == PL_FORMAT_PPROF && document->layer_count == 0 &&
        pl_flag(check, 0, PL_NOWHERE))
        pl_say(check, "the profile is not compressed");
}

/* clang-format off */
const pl_rule pl_rule_input_not_compressed = {
    .id = "input/not-compressed",
    .origin = PROFLINT_SPEC,
    .summary = "a pprof without gzip",
    .explanation =
        "The format asks for gzip on disk, but many producers leave it out and pprof does not "
        "mind.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .traits = PL_REWRAPS | PL_COMPRESSES,
        .effect = "the file is several times as large as it need be",
        .fix = PL_SAFE(NULL, "write gzip"),
    }},
};
