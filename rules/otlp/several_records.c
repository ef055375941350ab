#include "validate/check.h"

/* A rule of profcheck's own would not run for an earlier layout, which repair goes on to convert.
 */
static void check_document(pl_check *check, const pl_document *document)
{
    if (document->layout && (document->has_siblings || document->has_length) &&
        pl_flag_for(check, 0, PL_NOWHERE,
                    check->readership.addressed & PL_TARGET_BIT(PL_PROFCHECK)))
        pl_say(check, "the payload is %s",
               document->has_siblings ? "one of several in the file"
                                      : "a record, behind its length");
}

/* clang-format off */
const pl_rule pl_rule_otlp_several_records = {
    .id = "otlp/several-records",
    .origin = PROFLINT_CONSUMER,
    .summary = "a file of several payloads, for a target that reads files of one",
    .explanation =
        "The Collector's file exporter writes each payload behind its length. A server is sent "
        "one payload at a time, so it judges each record by itself, but profcheck takes the whole "
        "file for one message. `--target all` leaves profcheck out for such a file.",
    .stage = PL_STAGE_INPUT,
    .is_otlp_only = true,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_ABOUT_TARGETS,
        .effect = "reads only a file that is one bare message",
        .fix = PL_BY_HAND("save each payload to a file of its own, without its length"),
    }},
};
