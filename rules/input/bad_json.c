#include "validate/check.h"

enum {
    SYNTAX,
    VALUE,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_damage(check, SYNTAX, PL_DAMAGE_JSON_SYNTAX);
    if (pl_flag_damage(check, VALUE, PL_DAMAGE_JSON_VALUE))
        pl_doubt(check, PL_ALL_TABLES);
}

/* clang-format off */
const pl_rule pl_rule_input_bad_json = {
    .id = "input/bad-json",
    .origin = PROFLINT_SPEC,
    .summary = "text that breaks JSON or the schema",
    .explanation =
        "In a file of JSON lines, the other records are still checked. Within the record nothing "
        "else is, since a value that was skipped would make its neighbours look wrong.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [SYNTAX] = {
            .when = "it is not JSON",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_BY_HAND("correct the text at this place"),
        },
        [VALUE] = {
            .when = "a value is of the wrong kind, or out of range",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_BY_HAND("compare the producer's encoder with the schema at this key"),
        },
    },
};
