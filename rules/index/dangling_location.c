#include "model/trace.h"
#include "rules/references.h"

enum {
    IN_PROFILE,
    IN_TRACE,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, IN_TRACE, PL_FORMAT_PERFETTO, PL_TRACE_NO_FRAME);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    pl_flag_dangling(check, PL_LOCATIONS);
}

/* clang-format off */
const pl_rule pl_rule_index_dangling_location = {
    .id = "index/dangling-location",
    .origin = PROFLINT_SPEC,
    .summary = "a stack that names a location which does not exist",
    .explanation =
        "The producer dropped or renumbered locations that samples still use. The rest of the "
        "stack and the sample's values are sound, so they are kept.",
    .stage = PL_STAGE_REFERENCES,
    .needs = PL_TABLE_BIT(PL_LOCATIONS),
    .check_document = check_document,
    .check_dataset = check_dataset,
    .cases = {
        [IN_PROFILE] = {
            .when = "it is in a profile",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_SAFE(pl_fix_by_unknown_frame, "put an [unknown] frame there; the weight stays"),
        },
        [IN_TRACE] = {
            .when = PL_WHEN_IN_TRACE "it is an interned id",
            .severity = PROFLINT_ERROR,
            .effect = "the samples are missing from Perfetto's flame graph",
            .fix = PL_SAFE(NULL, "put an [unknown] frame there; the weight stays"),
        },
    },
};
