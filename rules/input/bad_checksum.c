#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_damage(check, 0, PL_DAMAGE_STREAM_CORRUPT);
}

/* clang-format off */
const pl_rule pl_rule_input_bad_checksum = {
    .id = "input/bad-checksum",
    .origin = PROFLINT_SPEC,
    .summary = "a compressed stream that is corrupt",
    .explanation =
        "The stream does not decode, or decodes to something other than was compressed. Nothing "
        "says which bytes are wrong, so none is trusted. The usual causes are a transfer in text "
        "mode and two writers sharing one file.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .fix = PL_BY_HAND("fetch the profile again, as binary data"),
    }},
};
