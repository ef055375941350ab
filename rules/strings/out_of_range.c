#include "model/link.h"
#include "model/trace.h"
#include "rules/placeholder.h"

enum {
    IN_PROFILE,
    IN_TRACE,
    IN_TRACE_PATH,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, IN_TRACE, PL_FORMAT_PERFETTO, PL_TRACE_NO_STRING);
    pl_flag_notes(check, IN_TRACE_PATH, PL_FORMAT_PERFETTO, PL_TRACE_NO_PATH_PART);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_REFERRER (column, data, PL_STRINGS) {
        const pl_ref *refs = pl_refs(data, column);
        PL_EACH_BROKEN (row, refs, pl_cell_count(data, column))
            if (pl_flag(check, IN_PROFILE, pl_at(column, row)))
                pl_say(check, "there is no string %" PRId64,
                       (int64_t)pl_written(data, PL_STRINGS, refs[row]));
    }
}

/* clang-format off */
const pl_rule pl_rule_strings_out_of_range = {
    .id = "strings/out-of-range",
    .origin = PROFLINT_SPEC,
    .summary = "a string index that is past the table, or negative",
    .explanation =
        "The text that was meant is not in the file. A function name or label value becomes "
        "[unknown], and a label key or sample type becomes unknown, unless a system name, --kind "
        "or --reference supplies it. Anything else is unset.",
    .stage = PL_STAGE_REFERENCES,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_document = check_document,
    .check_dataset = check_dataset,
    .cases = {
        [IN_PROFILE] = {
            .when = "it is in a profile",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_SAFE(pl_fix_by_placeholder,
                           "unset it, or put a placeholder where a name is required"),
        },
        [IN_TRACE] = {
            .when = PL_WHEN_IN_TRACE "it is an interned id",
            .severity = PROFLINT_ERROR,
            .effect = "the samples are missing from Perfetto's flame graph",
            .fix = PL_SAFE(NULL, "put an [unknown] frame there; the weight stays"),
        },
        [IN_TRACE_PATH] = {
            .when = PL_WHEN_IN_TRACE "it is a part of a path",
            .severity = PROFLINT_WARNING,
            .effect = "the binary has a wrong path, which no symbols will match",
            .fix = PL_BY_HAND("have the producer intern every part of the path"),
        },
    },
};
