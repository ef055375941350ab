#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    if (pl_flag_damage(check, 0, PL_DAMAGE_OVER_LIMIT))
        pl_doubt(check, PL_ALL_TABLES);
}

/* clang-format off */
const pl_rule pl_rule_input_limit = {
    .id = "input/limit",
    .origin = PROFLINT_CONSUMER,
    .summary = "an input past a limit of size, memory, wrapping or nesting",
    .explanation =
        "An input may be 1 GiB, before and after unpacking (--max-size), and a run may use eight "
        "times that plus 64 MiB of memory. The size of a compressed stream is measured before "
        "memory is set aside for it. In a file of several records the limits hold for each.\n\n"
        "There may be 8 layers of wrapping (--max-layers), and an OTLP value may nest 64 deep "
        "(--max-nesting). Stacks that are slices of one list may have 256 frames for each byte of "
        "the payload.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = "the profile was not checked",
    }},
};
