#include "model/folded.h"
#include "validate/check.h"

enum {
    NO_VALUE,
    FRACTION,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, NO_VALUE, PL_FORMAT_FOLDED, PL_FOLDED_BAD_ROW);
    pl_flag_notes(check, FRACTION, PL_FORMAT_FOLDED, PL_FOLDED_FRACTION);
}

/* clang-format off */
const pl_rule pl_rule_folded_bad_row = {
    .id = "folded/bad-row",
    .origin = PROFLINT_SPEC,
    .summary = "a row of folded text whose value cannot be read",
    .explanation =
        "A row is a stack, a space and a whole number of up to 64 bits. Most often another "
        "writer's output has landed among the rows. proflint names the line, and reads on. A row "
        "that is dropped is in neither total.\n\n"
        "flamegraph.pl also takes fractions. Rounding those could lose any share of the weight, "
        "so there is no fix.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [NO_VALUE] = {
            .when = "it has none",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_REWRAPS,
            .effect = "the row's weight is missing from every total",
            .fix = PL_LOSSY(NULL, "drop the row, whose weight is not known"),
        },
        [FRACTION] = {
            .when = "it has a fraction",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = "the row's weight is missing from every total",
            .fix = PL_BY_HAND("write the values in a smaller unit, and name it with --sample-type"),
        },
    },
};
