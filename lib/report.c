/* Running, and reading the result. */
#include "lib/report.h"

#include <stdlib.h>

#include "lib/pipeline.h"

const char *proflint_version(void)
{
    return PROFLINT_VERSION;
}

const char *proflint_code_path(void)
{
    return pl_choose_code_path() == PL_PATH_AVX2 ? "avx2" : "portable";
}

const char *proflint_status_text(proflint_status status)
{
    switch (status) {
    case PROFLINT_OK:
        return "success";
    case PROFLINT_NO_MEMORY:
        return "out of memory";
    case PROFLINT_BAD_ARGUMENT:
        return "bad argument";
    }
    return "unknown status";
}

proflint_report *proflint_report_new(void)
{
    proflint_report *report = calloc(1, sizeof *report);
    if (report)
        pl_workspace_init(&report->space);
    return report;
}

void proflint_report_free(proflint_report *report)
{
    if (report)
        pl_workspace_release(&report->space);
    free(report);
}

typedef struct run {
    proflint_report *report;
    const proflint_options *options;
    pl_str input;
    bool is_repair;
    bool is_over_budget; /* an earlier attempt was */
} run;

static void work(void *context)
{
    const run *job = context;
    pl_workspace *space = &job->report->space;
    pl_document *document = job->is_over_budget ? pl_document_over_budget(&space->reader)
                                                : pl_read(&space->reader, job->input);
    if (job->is_repair)
        pl_repair(space, job->options, document, job->input, &job->report->result);
    else
        pl_validate(space, job->options, document, &job->report->result);
}

static pl_outcome attempt(run *job)
{
    pl_workspace_reset(&job->report->space, job->options->max_size);
    return pl_pool_try(&job->report->space.pool, work, job);
}

static proflint_status start(proflint_report *report, const proflint_options *options, pl_str input,
                             bool is_repair)
{
    if (!report)
        return PROFLINT_BAD_ARGUMENT;
    report->result = (pl_result){0};
    if (!input.data && input.size > 0)
        return PROFLINT_BAD_ARGUMENT;

    run job = {report, options ? options : &pl_default_options, input, is_repair, false};
    pl_outcome outcome = attempt(&job);
    if (outcome == PL_OVER_BUDGET) {
        job.is_over_budget = true;
        outcome = attempt(&job);
    }
    if (outcome == PL_COMPLETED)
        return PROFLINT_OK;
    report->result = (pl_result){0};
    return PROFLINT_NO_MEMORY;
}

proflint_status proflint_validate(proflint_report *report, const proflint_options *options,
                                  const void *data, size_t size)
{
    return start(report, options, (pl_str){data, size}, false);
}

proflint_status proflint_repair(proflint_report *report, const proflint_options *options,
                                const void *data, size_t size)
{
    return start(report, options, (pl_str){data, size}, true);
}

bool proflint_report_ok(const proflint_report *report)
{
    return report->result.ok;
}

const char *proflint_report_format(const proflint_report *report)
{
    return pl_format_name(report->result.format);
}

const char *proflint_report_wrapping(const proflint_report *report, size_t index)
{
    return index < report->result.layer_count ? report->result.layers[index] : NULL;
}

static const proflint_finding *finding_at(pl_findings findings, size_t index)
{
    return index < findings.count ? &findings.items[index]->shown : NULL;
}

const proflint_finding *proflint_report_finding(const proflint_report *report, size_t index)
{
    return finding_at(report->result.findings, index);
}

const proflint_finding *proflint_report_fix(const proflint_report *report, size_t index)
{
    return finding_at(report->result.fixes, index);
}

const proflint_total *proflint_report_total(const proflint_report *report, size_t index)
{
    return index < report->result.totals.count ? &report->result.totals.items[index] : NULL;
}

const char *proflint_report_refusal(const proflint_report *report)
{
    return report->result.refusal;
}

bool proflint_report_changed(const proflint_report *report)
{
    return report->result.changed;
}

const void *proflint_report_output(const proflint_report *report, size_t *size)
{
    *size = report->result.output.size;
    return report->result.output.data;
}
