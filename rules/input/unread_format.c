#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    pl_target_set unfit = check->readership.unfit;
    if (!document->layout || !pl_flag_for(check, 0, PL_NOWHERE, unfit))
        return;

    /* One that reads OTLP can only have balked at the JSON. */
    bool reads_otlp = true;
    PL_EACH_TARGET (id, unfit)
        reads_otlp &= check->settings->audience.catalogue[id]->otlp != NULL;
    bool is_pprof = document->format == PL_FORMAT_PPROF;
    pl_say(check, "this is %s, which %s cannot read",
           is_pprof     ? "a pprof"
           : reads_otlp ? "OTLP in JSON"
                        : "OTLP",
           pl_name_targets(check, unfit));
    pl_suggest(check, "`proflint convert FILE --to %s` writes what %s",
               is_pprof || reads_otlp ? "otlp -o OUT" : "pprof --out-dir DIR",
               unfit & (unfit - 1) ? "they read" : "it reads");
}

/* clang-format off */
const pl_rule pl_rule_input_unread_format = {
    .id = "input/unread-format",
    .origin = PROFLINT_CONSUMER,
    .summary = "a format that a chosen target does not read",
    .explanation =
        "A target that is named is judged even if it cannot read the file. `--target all` leaves "
        "such targets out. Repair keeps a file's format, so it takes a conversion.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_ABOUT_TARGETS,
        .effect = "cannot read the format",
        .fix = PL_ASK("proflint convert", "convert it"),
    }},
};
