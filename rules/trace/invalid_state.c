#include "model/trace.h"
#include "validate/check.h"

enum {
    PROFILE,
    TABLES,
    NO_SEQUENCE,
    OTHER,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, PROFILE, PL_FORMAT_PERFETTO, PL_TRACE_SKIPPED_PROFILE);
    pl_flag_notes(check, TABLES, PL_FORMAT_PERFETTO, PL_TRACE_SKIPPED_TABLES);
    pl_flag_notes(check, NO_SEQUENCE, PL_FORMAT_PERFETTO, PL_TRACE_TABLES_WITHOUT_SEQUENCE);
    pl_flag_notes(check, OTHER, PL_FORMAT_PERFETTO, PL_TRACE_SKIPPED_OTHER);
}

/* clang-format off */
const pl_rule pl_rule_trace_invalid_state = {
    .id = "trace/invalid-state",
    .origin = PROFLINT_CONSUMER,
    .summary = "packets that are skipped because their sequence has lost its state",
    .explanation =
        "Packets of one sequence share interned tables. Those are valid from a packet that clears "
        "them until a packet is lost, as when a ring buffer wraps. In between, the same ids may "
        "mean anything, so Perfetto discards new tables and skips the packets that say they need "
        "them. So does proflint.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [PROFILE] = {
            .when = "the packet holds samples",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "its samples are left out",
            .fix = PL_BY_HAND("record again with a larger buffer, or with "
                              "incremental_state_config so that the state starts anew sooner"),
        },
        [TABLES] = {
            .when = "it holds stacks, frames or their strings",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "samples that use the entries are skipped, or have broken stacks",
            .fix = PL_BY_HAND("record again with a larger buffer, or with "
                              "incremental_state_config so that the state starts anew sooner"),
        },
        [NO_SEQUENCE] = {
            .when = "such entries are on no sequence at all",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "the entries are discarded",
            .fix = PL_BY_HAND("have the producer set trusted_packet_sequence_id"),
        },
        [OTHER] = {
            .when = "it holds something else",
            .severity = PROFLINT_NOTE,
            .effect = "Perfetto skips the packet; no sample is lost",
        },
    },
};
