#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    if (document->newer_layout && pl_flag(check, 0, PL_NOWHERE))
        pl_say(check, "the payload is in an earlier layout than %s", document->newer_layout);
}

/* clang-format off */
const pl_rule pl_rule_otlp_old_layout = {
    .id = "otlp/old-layout",
    .origin = PROFLINT_CONSUMER,
    .summary = "an earlier release's layout",
    .explanation =
        "Field numbers changed in eight releases under one package name, and no backend detects "
        "which it is given. Agent and backend must be built on the same layout.",
    .stage = PL_STAGE_INPUT,
    .is_otlp_only = true,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "a backend of another layout misreads the payload, often without any error",
        .fix = PL_BY_HAND("`proflint convert --to otlp --to-layout 1.N` writes the backend's "
                          "layout"),
    }},
};
