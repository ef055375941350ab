#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_damage(check, 0, PL_DAMAGE_BAD_EDIT);
}

/* clang-format off */
const pl_rule pl_rule_input_editable_json = {
    .id = "input/editable-json",
    .origin = PROFLINT_SPEC,
    .summary = "editable JSON that stands for no profile",
    .explanation =
        "What `proflint convert --to json` writes is read strictly, so that no slip in an edit "
        "passes for a fault of the profile, or goes unseen. The message has the line of the first "
        "syntax error, unknown key, or value of the wrong type.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = "there is nothing to check, show or convert",
        .fix = PL_BY_HAND("correct the text there"),
    }},
};
