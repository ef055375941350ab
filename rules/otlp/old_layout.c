#include "validate/check.h"

enum {
    KNOWN,
    GUESSED,
};

static void check_document(pl_check *check, const pl_document *document)
{
    if (document->newer_layout &&
        pl_flag(check, document->is_layout_guessed ? GUESSED : KNOWN, PL_NOWHERE))
        pl_say(check, "the payload is in layout %s, which is earlier than %s",
               document->layout_name, document->newer_layout);
}

/* clang-format off */
const pl_rule pl_rule_otlp_old_layout = {
    .id = "otlp/old-layout",
    .origin = PROFLINT_CONSUMER,
    .summary = "an earlier release's layout",
    .explanation =
        "Field numbers changed in eight releases under one package name, and no backend detects "
        "which it is given. Agent and backend must be built on the same layout. Every target reads "
        "1.10, so with one this is an error. `proflint convert --to-layout` writes the others.",
    .stage = PL_STAGE_INPUT,
    .is_otlp_only = true,
    .check_document = check_document,
    .cases = {
        [KNOWN] = {
            .when = "the layout is certain",
            .severity = PROFLINT_NOTE,
            .traits = PL_CHANGES_LAYOUT,
            .effect = "a backend of another layout misreads the payload, often without any error",
            .fix = PL_SAFE(NULL, "convert it to the newest layout"),
        },
        [GUESSED] = {
            .when = "it is a guess",
            .severity = PROFLINT_NOTE,
            .effect = "a backend of another layout misreads the payload, often without any error",
            .fix = PL_ASK("--layout", "name the layout, so that it can be converted"),
        },
    },
};
