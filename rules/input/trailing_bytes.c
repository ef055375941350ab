#include "validate/check.h"

enum {
    AFTER_STREAM,
    AFTER_PAYLOAD,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_damage(check, AFTER_STREAM, PL_DAMAGE_TRAILING_BYTES);
    pl_flag_damage(check, AFTER_PAYLOAD, PL_DAMAGE_PADDING);
}

/* clang-format off */
const pl_rule pl_rule_input_trailing_bytes = {
    .id = "input/trailing-bytes",
    .origin = PROFLINT_SPEC,
    .summary = "bytes after the end of a profile",
    .explanation =
        "The profile is whole, but the file goes on: with a newline from a shell, padding, or the "
        "rest of an older, longer file that was overwritten without being truncated. If what "
        "follows is another profile, that is input/concatenated.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [AFTER_STREAM] = {
            .when = "they follow a compressed stream",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_REWRAPS,
            .fix = PL_SAFE(NULL, "write the profile without them"),
        },
        [AFTER_PAYLOAD] = {
            .when = "white space or zeros follow the protobuf",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_REWRAPS,
            .effect = "protobuf libraries take them for a broken field, and refuse the file",
            .fix = PL_SAFE(NULL, "write the profile without them"),
        },
    },
};
