#include "model/legacy.h"
#include "validate/check.h"

enum {
    REFUSED,
    IGNORED,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, REFUSED, PL_FORMAT_LEGACY, PL_LEGACY_PPROF_REFUSES);
    pl_flag_notes(check, IGNORED, PL_FORMAT_LEGACY, PL_LEGACY_PPROF_IGNORES);
}

/* clang-format off */
const pl_rule pl_rule_pprof_unread_text = {
    .id = "pprof/unread-text",
    .origin = PROFLINT_CONSUMER,
    .summary = "a sound legacy profile that go tool pprof does not read",
    .explanation =
        "pprof's parsers take no UTF-16, no line of 64 KiB, no unknown setting, and for some kinds "
        "no byte order mark or line before the header. They refuse the rows without a stack that "
        "Go itself writes where it has none. In a Java profile they stop at a comment, or at a row "
        "without addresses or a newline, and in threadz they miss a header that is indented. "
        "proflint reads all these.",
    .target = PL_PPROF_TOOL,
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [REFUSED] = {
            .when = "it refuses the text",
            .severity = PROFLINT_ERROR,
            .traits = PL_REWRAPS,
            .effect = "go tool pprof refuses the file",
            .fix = PL_SAFE(NULL, "write it as a pprof"),
        },
        [IGNORED] = {
            .when = "it stops before the last row",
            .severity = PROFLINT_WARNING,
            .traits = PL_REWRAPS,
            .effect = "go tool pprof drops the rows from there on",
            .fix = PL_SAFE(NULL, "write it as a pprof"),
        },
    },
};
