#include "model/folded.h"
#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, 0, PL_FORMAT_FOLDED, PL_FOLDED_MORE_COLUMNS);
}

/* clang-format off */
const pl_rule pl_rule_folded_more_columns = {
    .id = "folded/more-columns",
    .origin = PROFLINT_HEURISTIC,
    .summary = "folded text with more columns of values than sample types",
    .explanation =
        "A differential flame graph, as difffolded.pl writes it, has two values in a row. A name "
        "may end in a space and a number too, so a row is read with one value for each type that "
        "--sample-type names. This finds a file of several rows that all have one more.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .traits = PL_LINGERS,
        .effect = "that number is read as the end of the leaf's name",
        .fix = PL_BY_HAND("name each column, as in --sample-type before/count,after/count"),
    }},
};
