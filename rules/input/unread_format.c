#include "model/legacy.h"
#include "validate/check.h"

enum {
    CONVERT,
    REPAIR,
};

static const char *const nouns[] = {
    [PL_FORMAT_PPROF] = "a pprof",
    [PL_FORMAT_OTLP] = "OTLP",
    [PL_FORMAT_PARCA] = "a Parca flame graph",
    [PL_FORMAT_PERFETTO] = "a Perfetto trace",
    [PL_FORMAT_LEGACY] = "a legacy profile",
    [PL_FORMAT_FOLDED] = "folded text",
};

static void check_document(pl_check *check, const pl_document *document)
{
    pl_target_set unfit = check->readership.unfit;
    if (!document->layout || !unfit)
        return;

    /* One that reads OTLP can only have balked at the JSON. */
    bool reads_otlp = true;
    bool reads_pprof = true;
    PL_EACH_TARGET (id, unfit) {
        reads_otlp &= check->settings->audience.catalogue[id]->otlp != NULL;
        reads_pprof &= check->settings->audience.catalogue[id]->pprof != NULL;
    }
    bool is_otlp = document->format == PL_FORMAT_OTLP;
    bool becomes_pprof = document->import && document->format != PL_FORMAT_PARCA;
    unsigned kind = becomes_pprof && reads_pprof ? REPAIR : CONVERT;
    if (!pl_flag_for(check, kind, PL_NOWHERE, unfit))
        return;
    pl_say(check, "this is %s%s, which %s cannot read",
           pl_is_jemalloc(document) ? "a jemalloc heap profile" : nouns[document->format],
           is_otlp && reads_otlp ? " in JSON" : "", pl_name_targets(check, unfit));
    if (kind == REPAIR)
        return;
    const char *to_pprof = is_otlp ? "pprof --out-dir DIR" : "pprof -o OUT";
    bool wants_otlp = document->import ? !reads_pprof : !is_otlp || reads_otlp;
    pl_suggest(check, "`proflint convert FILE --to %s` writes what %s",
               wants_otlp ? "otlp -o OUT" : to_pprof,
               unfit & (unfit - 1) ? "they read" : "it reads");
}

/* clang-format off */
const pl_rule pl_rule_input_unread_format = {
    .id = "input/unread-format",
    .origin = PROFLINT_CONSUMER,
    .summary = "a format that a chosen target does not read",
    .explanation =
        "A target that is named is judged even if it cannot read the file. `--target all` leaves "
        "such targets out. Repair keeps a file's format, so it takes a conversion; but the repair of "
        "a trace or of a legacy profile is a pprof.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [CONVERT] = {
            .when = "it takes a conversion",
            .severity = PROFLINT_ERROR,
            .traits = PL_ABOUT_TARGETS,
            .effect = "cannot read the format",
            .fix = PL_ASK("proflint convert", "convert it"),
        },
        [REPAIR] = {
            .when = "its repair is a pprof, which they read",
            .severity = PROFLINT_ERROR,
            .traits = PL_ABOUT_TARGETS | PL_REWRAPS,
            .effect = "cannot read the format",
            .fix = PL_SAFE(NULL, "write it as a pprof"),
        },
    },
};
