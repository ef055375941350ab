#include "lib/jobs/validate.h"

#include "lib/expect/judge.h"
#include "lib/upload/inspection.h"

bool pl_validate_record(pl_job *job)
{
    pl_document *document = job->record.document;
    if (!document)
        return true;
    pl_findings findings = pl_run_traced_pass(job, document, &job->plan, NULL);
    pl_judge(&job->input_verdicts, &job->plan.settings->audience, document, findings, false,
             &job->space->result);

    bool is_as_read = true;
    for (size_t i = 0; i < findings.count; i++) {
        pl_finding *finding = findings.items[i];
        is_as_read &= !(finding->kind->traits & PL_ROOT_CAUSE);
        if (job->evidence && !job->evidence->unread_by && finding->leaves_unchecked)
            job->evidence->unread_by = finding->shown.rule;
        if (finding->is_hidden)
            continue;
        pl_keep_finding(job, &job->of_input, finding, finding->is_known ? NULL : document,
                        job->record.offset);
        if (!finding->leaves_unchecked)
            pl_add_subjects(&job->result->subjects, &finding->subjects);
    }
    return is_as_read;
}

static void conclude(pl_job *job)
{
    pl_result *result = job->result;
    pl_list_findings(job, job->of_input, &job->input_verdicts);
    result->ok = result->findings.count == 0 ||
                 result->findings.items[0]->shown.severity < job->options->fail_on;
}

void pl_validate(pl_job *job)
{
    pl_workspace *space = job->space;
    const pl_settings *settings = job->plan.settings;
    if (settings->expectations && !job->evidence)
        job->evidence = pl_start_evidence(
            settings->expectations, pl_series_of(settings->upload, &space->result), &space->result);
    while (pl_advance(job)) {
        pl_validate_record(job);
        if (job->evidence && job->record.document)
            pl_add_evidence(job->evidence, job->record.document, &space->product, &space->scratch);
    }
    if (job->inspection)
        pl_validate_envelope(job);
    if (job->evidence)
        pl_judge_evidence(job, job->evidence);
    conclude(job);
}

void pl_validate_applied(pl_job *job, uint64_t applied)
{
    pl_judge_applied(job, applied);
    conclude(job);
    job->result->verdicts.count = 0;
}
