#include "lib/observe.h"

pl_findings pl_judge_observations(pl_job *job, pl_document *document, const pl_observations *seen)
{
    /* What the job has done was asked for, and is nothing to the targets. */
    pl_settings settings = {
        .lossy = true,
        .observations = seen,
        .audience.catalogue = job->plan.settings->audience.catalogue,
    };
    pl_plan plan = job->plan;
    plan.settings = &settings;
    for (; plan.count > 0 && plan.steps->stance.rule->stage < PL_STAGE_OBSERVED; plan.count--)
        plan.steps++;
    return pl_run_pass(document, &plan, NULL, &job->space->record, &job->space->scratch);
}

void pl_enter_observations(pl_job *job, pl_document *document, bool is_as_read,
                           const pl_observations *seen)
{
    pl_findings findings = pl_judge_observations(job, document, seen);
    for (size_t i = 0; i < findings.count; i++) {
        pl_finding *finding = findings.items[i];
        proflint_finding *shown = &finding->shown;
        shown->blocks = shown->severity == PROFLINT_ERROR;
        finding->is_hidden &= !shown->blocks;
        if (shown->blocks && shown->needs)
            pl_refuse(job, "%s needs %s", shown->rule, shown->needs);
        else if (shown->blocks)
            pl_refuse(job, "%s rules it out", shown->rule);
        pl_keep_finding(job, &job->of_input, finding, is_as_read ? document : NULL, 0);
        pl_keep_finding(job, &job->remaining, finding, is_as_read ? document : NULL, 0);
    }
}
