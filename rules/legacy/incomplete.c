#include "model/legacy.h"
#include "validate/check.h"

enum {
    SHORT_TOTAL,
    SHORT_ADDRESS,
    NO_END_MARKER,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, SHORT_TOTAL, PL_FORMAT_LEGACY, PL_LEGACY_SHORT_TOTAL);
    pl_flag_notes(check, SHORT_ADDRESS, PL_FORMAT_LEGACY, PL_LEGACY_SHORT_ADDRESS);
    pl_flag_notes(check, NO_END_MARKER, PL_FORMAT_LEGACY, PL_LEGACY_NO_END_MARKER);
}

/* clang-format off */
const pl_rule pl_rule_legacy_incomplete = {
    .id = "legacy/incomplete",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a legacy profile that seems to lack rows",
    .explanation =
        "A cut between two rows or within a stack leaves a file that pprof reads. Go's count "
        "profiles state their total, and gperftools ends a CPU profile with a marker and the "
        "memory map once it is stopped. The totals of heap profiles are not compared, since they "
        "may cover more than the rows.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [SHORT_TOTAL] = {
            .when = "the rows fall short of the header's total",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "stacks are missing",
            .fix = PL_BY_HAND("fetch the profile again, unless it was filtered on purpose"),
        },
        [SHORT_ADDRESS] = {
            .when = "the text ends in an address with fewer digits than any other",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "the last stack has a false root, and later rows are missing",
            .fix = PL_BY_HAND("fetch the profile again, or remove its last line"),
        },
        [NO_END_MARKER] = {
            .when = "a CPU profile has no end marker",
            .severity = PROFLINT_NOTE,
            .effect = "there is no memory map to symbolize by, and samples may be missing",
            .fix = PL_BY_HAND("call ProfilerStop(), or let the program exit normally"),
        },
    },
};
