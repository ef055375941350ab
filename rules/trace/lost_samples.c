#include "model/trace.h"
#include "validate/check.h"

enum {
    KERNEL,
    UNWINDING,
    QUEUE,
    GUARDRAIL,
};

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_notes(check, KERNEL, PL_FORMAT_PERFETTO, PL_TRACE_LOST_RECORDS);
    pl_flag_notes(check, UNWINDING, PL_FORMAT_PERFETTO, PL_TRACE_SKIPPED_SAMPLE);
    pl_flag_notes(check, QUEUE, PL_FORMAT_PERFETTO, PL_TRACE_UNQUEUED_SAMPLE);
    pl_flag_notes(check, GUARDRAIL, PL_FORMAT_PERFETTO, PL_TRACE_PERF_GUARDRAIL);
}

/* clang-format off */
const pl_rule pl_rule_trace_lost_samples = {
    .id = "trace/lost-samples",
    .origin = PROFLINT_CONSUMER,
    .summary = "samples or stacks that traced_perf lost",
    .explanation =
        "traced_perf reports what it could not record. A sample that it has without a stack is "
        "counted under [unknown], as is one of a process outside the scope of the recording, "
        "which is no fault. What the kernel lost cannot be counted.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [KERNEL] = {
            .when = "the kernel's buffer overran",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "busy periods have too few samples",
            .fix = PL_BY_HAND("record again with more ring_buffer_pages or a lower frequency"),
        },
        [UNWINDING] = {
            .when = "a stack could not be read or unwound",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "the sample has no stack, and is counted under [unknown]",
            .fix = PL_BY_HAND("check that the process is profileable, and outlives its first "
                              "samples"),
        },
        [QUEUE] = {
            .when = "the unwinder fell behind",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "the sample has no stack, and is counted under [unknown]",
            .fix = PL_BY_HAND("record again with a lower frequency or a larger "
                              "max_enqueued_footprint_kb"),
        },
        [GUARDRAIL] = {
            .when = "the profiler passed its limit",
            .severity = PROFLINT_WARNING,
            .traits = PL_LINGERS,
            .effect = "the profile ends early",
            .fix = PL_BY_HAND("raise max_daemon_memory_kb"),
        },
    },
};
