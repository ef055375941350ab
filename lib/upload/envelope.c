/* The rules of the family `upload`, run over an item's share of its request. */
#include "lib/mend.h"
#include "lib/upload/inspection.h"

enum {
    MOST_ROUNDS = 4, /* a mended label may yet be another's namesake */
};

static pl_findings run_pass(pl_job *job, pl_document *stand_in)
{
    pl_upload *upload = &job->inspection->draft.upload;
    stand_in->format = upload->route == PROFLINT_ROUTE_OTLP ? PL_FORMAT_OTLP : PL_FORMAT_PPROF;
    job->record.number = -1;
    return pl_run_upload_pass(upload, stand_in, &job->plan, &job->space->record,
                              &job->space->scratch);
}

static void judge(pl_job *job, pl_verdicts *verdicts, const pl_document *stand_in,
                  pl_findings findings)
{
    if (findings.count > 0)
        pl_judge(verdicts, &job->plan.settings->audience, stand_in, findings, false,
                 &job->space->result);
}

static void keep_shown(pl_job *job, pl_findings *list, pl_findings findings)
{
    for (size_t i = 0; i < findings.count; i++) {
        pl_finding *finding = findings.items[i];
        if (finding->is_hidden)
            continue;
        pl_keep_finding(job, list, finding, NULL, 0);
        if (!finding->leaves_unchecked)
            pl_add_subjects(&job->result->subjects, &finding->subjects);
    }
}

void pl_validate_envelope(pl_job *job)
{
    pl_document stand_in = {0};
    pl_findings findings = run_pass(job, &stand_in);
    judge(job, &job->input_verdicts, &stand_in, findings);
    keep_shown(job, &job->of_input, findings);
}

/* Returns whether another round is needed. */
static bool take_round(pl_job *job, bool is_first)
{
    pl_document stand_in = {0};
    pl_findings findings = run_pass(job, &stand_in);
    const char *reason = pl_find_blockers(&job->space->record, findings);
    if (is_first || reason) {
        judge(job, &job->input_verdicts, &stand_in, findings);
        keep_shown(job, &job->of_input, findings);
    }
    if (reason) {
        pl_refuse(job, "%s%s", is_first ? "" : "after the other fixes, ", reason);
        return false;
    }

    bool has_fixed = false;
    for (size_t i = 0; i < findings.count; i++) {
        if (findings.items[i]->is_fixed)
            pl_keep_finding(job, &job->result->fixes, findings.items[i], NULL, 0);
        has_fixed |= findings.items[i]->is_fixed;
    }
    job->inspection->is_mended |= has_fixed;
    if (!has_fixed) {
        judge(job, &job->output_verdicts, &stand_in, findings);
        keep_shown(job, &job->remaining, findings);
    }
    return has_fixed;
}

void pl_mend_envelope(pl_job *job)
{
    pl_item *draft = &job->inspection->draft;
    pl_upload_labels *labels = &draft->upload.labels;
    labels->items = pl_alloc_copy(&job->space->record, labels->items, labels->count, labels->count,
                                  sizeof *labels->items);
    labels->capacity = labels->count;
    int round = 0;
    while (round < MOST_ROUNDS && take_round(job, round == 0))
        round++;
    if (round == MOST_ROUNDS)
        pl_refuse(job, "the fixes to the request do not settle");

    draft->is_changed |= job->result->changed || draft->upload.info_count != draft->infos.count;
    draft->infos.count = draft->upload.info_count;
    const char *obstacle =
        job->result->changed && !job->result->refusal
            ? pl_keep_envelope_true(draft, &job->inspection->lineage, &job->space->record)
            : NULL;
    if (obstacle)
        pl_refuse(job, "%s", obstacle);
}
