#include "model/trace.h"
#include "rules/references.h"

enum {
    IN_PROFILE,
    IN_TRACE,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, IN_TRACE, PL_FORMAT_PERFETTO, PL_TRACE_NO_MAPPING);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    pl_flag_dangling(check, PL_MAPPINGS);
}

/* clang-format off */
const pl_rule pl_rule_index_dangling_mapping = {
    .id = "index/dangling-mapping",
    .origin = PROFLINT_SPEC,
    .summary = "a location that names a mapping which does not exist",
    .explanation =
        "A location without a mapping says so with 0; any other number must be a mapping's. Once "
        "it is unset, mapping/address-without-mapping finds an unsymbolized address its real "
        "mapping, if there is one.",
    .stage = PL_STAGE_REFERENCES,
    .needs = PL_TABLE_BIT(PL_MAPPINGS),
    .check_document = check_document,
    .check_dataset = check_dataset,
    .cases = {
        [IN_PROFILE] = {
            .when = "it is in a profile",
            .severity = PROFLINT_ERROR,
            .effect = "Parca refuses the file, Pyroscope drops the samples, and pprof reads no mapping",
            .fix = PL_SAFE(pl_fix_by_unsetting, "unset the mapping"),
        },
        [IN_TRACE] = {
            .when = PL_WHEN_IN_TRACE "it is an interned id",
            .severity = PROFLINT_ERROR,
            .effect = "the samples are missing from Perfetto's flame graph",
            .fix = PL_SAFE(NULL, "put an [unknown] frame there; the weight stays"),
        },
    },
};
