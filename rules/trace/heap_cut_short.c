#include "model/trace.h"
#include "validate/check.h"

enum {
    OVERRAN,
    CORRUPTED,
    GUARDRAIL,
    REJECTED,
    CLIENT_ERROR,
    DISCONNECTED,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, OVERRAN, PL_FORMAT_PERFETTO, PL_TRACE_BUFFER_OVERRAN);
    pl_flag_notes(check, CORRUPTED, PL_FORMAT_PERFETTO, PL_TRACE_BUFFER_CORRUPTED);
    pl_flag_notes(check, GUARDRAIL, PL_FORMAT_PERFETTO, PL_TRACE_HEAP_GUARDRAIL);
    pl_flag_notes(check, REJECTED, PL_FORMAT_PERFETTO, PL_TRACE_REJECTED_CONCURRENT);
    pl_flag_notes(check, CLIENT_ERROR, PL_FORMAT_PERFETTO, PL_TRACE_CLIENT_ERROR);
    pl_flag_notes(check, DISCONNECTED, PL_FORMAT_PERFETTO, PL_TRACE_DISCONNECTED);
}

/* clang-format off */
const pl_rule pl_rule_trace_heap_cut_short = {
    .id = "trace/heap-cut-short",
    .origin = PROFLINT_CONSUMER,
    .summary = "a heap profile that stopped before the trace did",
    .explanation =
        "heapprofd says in a dump why it stopped following a process. What it recorded until then "
        "is sound, but later allocations and frees are missing.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [OVERRAN] = {
            .when = "the shared buffer overran",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "the profile ends early",
            .fix = PL_BY_HAND("record again with a larger shmem_size_bytes or sampling interval, "
                              "or with block_client"),
        },
        [CORRUPTED] = {
            .when = "the shared buffer was corrupted",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "the profile ends early",
            .fix = PL_BY_HAND("look for stray writes in the process"),
        },
        [GUARDRAIL] = {
            .when = "heapprofd passed a limit",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "the profile ends early",
            .fix = PL_BY_HAND("raise max_heapprofd_memory_kb or max_heapprofd_cpu_secs"),
        },
        [REJECTED] = {
            .when = "another session had the process",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "the process was not profiled",
            .fix = PL_BY_HAND("end the other session, and record again"),
        },
        [CLIENT_ERROR] = {
            .when = "the client had an error",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "the profile ends early",
            .fix = PL_BY_HAND("look in the device's log for the error"),
        },
        [DISCONNECTED] = {
            .when = "the process ended or disconnected",
            .severity = PROFLINT_NOTE,
            .effect = "the profile ends with the process",
        },
    },
};
