#include "rules/observed.h"

enum {
    DROPPED,
    ABSENT,
    SURVIVING,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_observed(check, DROPPED, PL_SEEN_DROPPED_LABEL);
    pl_flag_observed(check, ABSENT, PL_SEEN_ABSENT_LABEL);
    pl_flag_observed(check, SURVIVING, PL_SEEN_SURVIVING_LABEL);
}

/* clang-format off */
const pl_rule pl_rule_label_dropped = {
    .id = "label/dropped",
    .origin = PROFLINT_CONSUMER,
    .summary = "a label that --drop-label removes",
    .explanation =
        "Naming a key is consent, so its removal needs no --lossy and does not count against "
        "--max-loss. Every total stays. Samples that become equal are merged, unless a sum would "
        "overflow, and keep their timestamps.\n\n"
        "The values leave the tables too, and with them go the strings that nothing refers to, the "
        "comments that quote one, and any original payload. A value stays only where it is also "
        "the text of something else. A key that matches nothing is only a warning, so that one "
        "command serves a folder of many kinds, and a second repair changes nothing.",
    .stage = PL_STAGE_OBSERVED,
    .check_document = check_document,
    .cases = {
        [DROPPED] = {
            .when = "samples have the label",
            .severity = PROFLINT_WARNING,
            .effect = "samples can no longer be told apart by it",
            .fix = PL_LOSSY(NULL, "remove the label, and merge equal samples"),
        },
        [ABSENT] = {
            .when = "nothing has that key",
            .severity = PROFLINT_WARNING,
            .effect = "the key has no effect, and may be misspelt",
        },
        [SURVIVING] = {
            .when = "something other than a sample has it",
            .severity = PROFLINT_WARNING,
            .effect = "only samples lose a label, so that value is in the output",
            .fix = PL_BY_HAND("have the producer leave the attribute out"),
        },
    },
};
