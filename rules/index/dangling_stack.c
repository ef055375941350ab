#include "model/trace.h"
#include "rules/references.h"

enum {
    IN_PROFILE,
    IN_TRACE,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, IN_TRACE, PL_FORMAT_PERFETTO, PL_TRACE_NO_CALLSTACK);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (pl_convention_of(data, PL_STACKS) != PL_INLINED) {
        pl_flag_dangling(check, PL_STACKS);
        return;
    }
    PL_EACH_BROKEN (sample, data->samples.stack, data->samples.count) {
        uint64_t slice = pl_unpack(&data->wide, data->samples.stack[sample]);
        if (pl_flag(check, IN_PROFILE, pl_at(PL_SAMPLE_STACK, sample)))
            pl_say(check,
                   "the %" PRId32 " frames from position %" PRId32
                   " are not all in the profile's list",
                   (int32_t)slice, (int32_t)(slice >> 32));
    }
}

/* clang-format off */
const pl_rule pl_rule_index_dangling_stack = {
    .id = "index/dangling-stack",
    .origin = PROFLINT_SPEC,
    .summary = "a sample that names a stack which does not exist",
    .explanation =
        "From layout 1.8 a sample names an entry of the stack table. Before that it names a slice "
        "of its profile's location_indices, which may run past the end. The values are sound, so "
        "they are kept.",
    .stage = PL_STAGE_REFERENCES,
    .needs = PL_TABLE_BIT(PL_STACKS) | PL_TABLE_BIT(PL_FRAMES),
    .check_document = check_document,
    .check_dataset = check_dataset,
    .cases = {
        [IN_PROFILE] = {
            .when = "it is in OTLP",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .effect = "backends refuse the payload, or drop its data",
            .fix = PL_SAFE(pl_fix_by_unknown_frame,
                           "give the sample an [unknown] frame; the weight stays"),
        },
        [IN_TRACE] = {
            .when = PL_WHEN_IN_TRACE "it is an interned id",
            .severity = PROFLINT_ERROR,
            .effect = "the samples are missing from Perfetto's flame graph",
            .fix = PL_SAFE(NULL, "put an [unknown] frame there; the weight stays"),
        },
    },
};
