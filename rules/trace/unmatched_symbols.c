#include "model/trace.h"
#include "validate/check.h"

enum {
    MAPPING,
    FRAME,
    EARLY,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, MAPPING, PL_FORMAT_PERFETTO, PL_TRACE_SYMBOLS_WITHOUT_MAPPING);
    pl_flag_notes(check, FRAME, PL_FORMAT_PERFETTO, PL_TRACE_SYMBOLS_WITHOUT_FRAME);
    pl_flag_notes(check, EARLY, PL_FORMAT_PERFETTO, PL_TRACE_EARLY_SYMBOLS);
}

/* clang-format off */
const pl_rule pl_rule_trace_unmatched_symbols = {
    .id = "trace/unmatched-symbols",
    .origin = PROFLINT_CONSUMER,
    .summary = "symbols that fit no frame of the trace",
    .explanation =
        "A symbolizer names the addresses of one trace, by path and build id, and its output is "
        "appended to that trace. Symbols that fit nothing were made for another recording, or for "
        "samples that are lost. Perfetto applies symbols only to the frames that it has seen by "
        "then, whereas proflint applies them wherever they are.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [MAPPING] = {
            .when = "no mapping has the path and build id",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "the symbols are not used",
            .fix = PL_BY_HAND("symbolize this very trace again, and append the result to it"),
        },
        [FRAME] = {
            .when = "no frame has the address",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "the symbol is not used",
            .fix = PL_BY_HAND("symbolize this very trace again, and append the result to it"),
        },
        [EARLY] = {
            .when = "they come before the samples",
            .severity = PROFLINT_WARNING,
            .effect = "Perfetto does not use them",
            .fix = PL_SAFE(NULL, "apply them all the same; for Perfetto, put them after the trace"),
        },
    },
};
