#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_damage(check, 0, PL_DAMAGE_FOREIGN);
}

/* clang-format off */
const pl_rule pl_rule_input_not_a_profile = {
    .id = "input/not-a-profile",
    .origin = PROFLINT_SPEC,
    .summary = "bytes that are no profile that proflint reads",
    .explanation =
        "The format is recognised from the bytes, never from the name. Where they are something "
        "well known, such as an SVG, a web page, an error text or another profiler's recording, "
        "the message says so and says what to do.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = "readers of pprof and of OTLP refuse the file",
    }},
};
