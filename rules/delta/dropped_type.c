#include "rules/observed.h"

enum {
    DROPPED,
    ABSENT,
    NONE_LEFT,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_observed(check, ABSENT, PL_SEEN_ABSENT_TYPE);
    pl_flag_observed(check, NONE_LEFT, PL_SEEN_NO_TYPE_LEFT);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    pl_flag_observed(check, DROPPED, PL_SEEN_DROPPED_TYPE);
}

/* clang-format off */
const pl_rule pl_rule_delta_dropped_type = {
    .id = "delta/dropped-type",
    .origin = PROFLINT_CONSUMER,
    .summary = "a sample type that --drop-type or --keep-type removes",
    .explanation =
        "These options take a type as NAME or NAME/UNIT. Naming it is consent, so its removal "
        "needs no --lossy and does not count against --max-loss; the totals show what went. "
        "It happens before any rule judges the values, so that a column which goes cannot "
        "cost a sample.\n\n"
        "A default type that goes is unset. An OTLP profile that loses its only type goes too. A "
        "name that matches nothing is only a warning, so that one command serves a folder of many "
        "kinds, and a second repair changes nothing. A name given to --counter or --gauge gets "
        "the same warning.",
    .stage = PL_STAGE_OBSERVED,
    .check_document = check_document,
    .check_dataset = check_dataset,
    .cases = {
        [DROPPED] = {
            .when = "the type is there",
            .severity = PROFLINT_WARNING,
            .effect = "its values are not in the output",
            .fix = PL_LOSSY(NULL, "remove the column"),
        },
        [ABSENT] = {
            .when = "no type has that name",
            .severity = PROFLINT_WARNING,
            .effect = "the name has no effect, and may be misspelt",
        },
        [NONE_LEFT] = {
            .when = "no type would be left",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = "a profile without values is of no use, so nothing is written",
            .fix = PL_BY_HAND("leave at least one type"),
        },
    },
};
