#include "model/legacy.h"
#include "validate/check.h"

enum {
    MALFORMED,
    SECOND,
    ONE_LINE,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, MALFORMED, PL_FORMAT_LEGACY, PL_LEGACY_BAD_HEADER);
    pl_flag_notes(check, SECOND, PL_FORMAT_LEGACY, PL_LEGACY_SECOND_HEADER);
    pl_flag_notes(check, ONE_LINE, PL_FORMAT_LEGACY, PL_LEGACY_ONE_LINE);
}

/* clang-format off */
const pl_rule pl_rule_legacy_bad_header = {
    .id = "legacy/bad-header",
    .origin = PROFLINT_SPEC,
    .summary = "a legacy profile's header that is malformed, or comes twice",
    .explanation =
        "The header and its settings say how the rows were sampled and in what unit, so without "
        "them no value can be trusted.\n\n"
        "A second header means that two profiles were appended to one file. Most legacy profiles "
        "are running totals, so adding them up would count twice.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [MALFORMED] = {
            .when = "it is malformed",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_BY_HAND("restore it from another profile of the same program"),
        },
        [SECOND] = {
            .when = "another profile follows",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = "pprof ignores the second, adds its header to the totals, or refuses the file",
            .fix = PL_BY_HAND("split the file there"),
        },
        [ONE_LINE] = {
            .when = "its line does not end",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = "pprof leaves those rows out, or refuses the file",
            .fix = PL_BY_HAND("end each line with LF; a bare CR or a space does not do"),
        },
    },
};
