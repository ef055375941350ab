#include "model/trace.h"
#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, 0, PL_FORMAT_PERFETTO, PL_TRACE_UNREAD_PACKET);
}

/* clang-format off */
const pl_rule pl_rule_trace_unread_packet = {
    .id = "trace/unread-packet",
    .origin = PROFLINT_CONSUMER,
    .summary = "profile data of a kind that proflint does not read",
    .explanation =
        "Java heap graphs and stack_sample packets are skipped, as are the tables that give "
        "obfuscated Java methods their names back.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "it is not in the profile, though Perfetto shows it",
    }},
};
