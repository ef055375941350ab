#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_damage(check, 0, PL_DAMAGE_EMPTY);
}

/* clang-format off */
const pl_rule pl_rule_input_empty = {
    .id = "input/empty",
    .origin = PROFLINT_SPEC,
    .summary = "an input with nothing in it",
    .explanation =
        "Even a profile without samples has sample types and a string table. No bytes at all "
        "usually mean that the program ended before it stopped its profiler, or that a download "
        "failed.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .fix = PL_BY_HAND("stop the profiler and close the file before the program exits"),
    }},
};
