#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_damage(check, 0, PL_DAMAGE_TRAILING_BYTES);
}

/* clang-format off */
const pl_rule pl_rule_input_trailing_bytes = {
    .id = "input/trailing-bytes",
    .origin = PROFLINT_SPEC,
    .summary = "bytes after the end of a compressed stream",
    .explanation =
        "The stream is whole and passes its checksum, but the file goes on: with a newline from a "
        "shell, padding, or the rest of an older, longer file that was overwritten without being "
        "truncated.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED | PL_REWRAPS,
        .fix = PL_SAFE(NULL, "write the profile without them"),
    }},
};
