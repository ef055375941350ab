#include "base/utf8.h"
#include "model/legacy.h"
#include "repair/edit.h"

enum {
    NO_VALUES,
    NO_STACK,
    MISREAD,
    STRAY_TEXT,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, NO_VALUES, PL_FORMAT_LEGACY, PL_LEGACY_BAD_ROW);
    pl_flag_notes(check, MISREAD, PL_FORMAT_LEGACY, PL_LEGACY_MISREAD_ROW);
    pl_flag_notes(check, STRAY_TEXT, PL_FORMAT_LEGACY, PL_LEGACY_STRAY_TEXT);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    const pl_legacy *legacy = pl_legacy_of(check->document);
    for (size_t i = 0; legacy && i < legacy->stackless.count; i++) {
        const pl_legacy_stackless *row = &legacy->stackless.items[i];
        if (pl_flag(check, NO_STACK, pl_at_row(PL_SAMPLES, row->sample)))
            pl_say(check, "%s: \"%s\"", row->problem, pl_excerpt(check->scratch, row->line));
    }
}

/* clang-format off */
const pl_rule pl_rule_legacy_bad_row = {
    .id = "legacy/bad-row",
    .origin = PROFLINT_SPEC,
    .summary = "a row of a legacy profile that cannot be read",
    .explanation =
        "Most often another writer's output has landed among the rows. pprof then refuses the "
        "whole file without saying where, or in a Java profile stops at that row in silence. "
        "proflint names the line, and reads on.\n\n"
        "A row whose numbers can be read counts against --max-loss when it is dropped. One whose "
        "numbers cannot is in neither total.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .check_dataset = check_dataset,
    .cases = {
        [NO_VALUES] = {
            .when = "its numbers cannot be read",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_REWRAPS,
            .fix = PL_LOSSY(NULL, "drop the row, whose weight is not known"),
        },
        [NO_STACK] = {
            .when = "its stack cannot be read",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_LOSSY(pl_fix_by_dropping_sample, "drop the row"),
        },
        [MISREAD] = {
            .when = "its numbers cannot be read, and its reader does not say so",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_REWRAPS,
            .effect = "pprof or jeprof shows wrong totals without a word",
            .fix = PL_LOSSY(NULL, "drop the row, whose weight is not known"),
        },
        [STRAY_TEXT] = {
            .when = "it has other text too",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "it is read as far as it makes sense, so frames or digits may be missing",
            .fix = PL_BY_HAND("correct the line, and check that nothing else writes to the file"),
        },
    },
};
