#include "model/flamegraph.h"
#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, 0, PL_FORMAT_PARCA, PL_FLAMEGRAPH_BAD_PACKING);
}

/* clang-format off */
const pl_rule pl_rule_flamegraph_packed_pprof = {
    .id = "flamegraph/packed-pprof",
    .origin = PROFLINT_CONSUMER,
    .summary = "a response whose pprof is badly packed",
    .explanation =
        "For REPORT_TYPE_PPROF Parca answers with a pprof in one layer of gzip, which clients save "
        "as it is. This one is whole, but in another wrapping, or in a stream with a faulty "
        "header or end. The profile inside is checked all the same.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = "go tool pprof refuses the pprof",
        /* Any fix has the response written again, and that is all it takes. */
        .fix = PL_SAFE(NULL, "pack the pprof again"),
    }},
};
