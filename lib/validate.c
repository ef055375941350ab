/* Validation, and the lists that gather the findings of all records. */
#include "lib/job.h"

pl_finding *pl_keep_finding(pl_job *job, pl_findings *list, pl_finding *finding,
                            const pl_document *document, uint64_t offset)
{
    for (size_t i = 0; i < list->count; i++) {
        pl_finding *like = list->items[i];
        if (like->kind == finding->kind && like->is_fixed == finding->is_fixed &&
            (!finding->is_per_table || like->place.table == finding->place.table)) {
            like->shown.count += finding->shown.count;
            like->shown.blocks |= finding->shown.blocks;
            return NULL;
        }
    }

    pl_arena *arena = &job->space->result;
    if (document)
        pl_place_finding(finding, document, &job->space->record);
    pl_finding *copy = pl_copy_finding(finding, arena);
    copy->shown.record = job->record.number;
    copy->shown.offset += copy->has_offset ? offset : 0;
    if (job->record.number >= 0)
        copy->shown.path = pl_format(arena, "record[%" PRId64 "]%s%s", job->record.number,
                                     *copy->shown.path ? "." : "", copy->shown.path);
    PL_PUSH(arena, *list) = copy;
    return copy;
}

void pl_list_findings(pl_job *job, pl_findings list)
{
    for (proflint_severity severity = PROFLINT_ERROR + 1; severity-- > 0;)
        for (size_t i = 0; i < list.count; i++)
            if (list.items[i]->shown.severity == severity && !list.items[i]->is_hidden)
                PL_PUSH(&job->space->result, job->result->findings) = list.items[i];
}

void pl_validate(pl_job *job)
{
    while (pl_advance(job)) {
        pl_document *document = job->record.document;
        pl_findings findings = document ? pl_run_pass(document, &job->plan, NULL,
                                                      &job->space->record, &job->space->scratch)
                                        : (pl_findings){0};
        for (size_t i = 0; i < findings.count; i++)
            if (!findings.items[i]->is_hidden)
                pl_keep_finding(job, &job->of_input, findings.items[i], document,
                                job->record.offset);
    }

    pl_result *result = job->result;
    pl_list_findings(job, job->of_input);
    result->ok = result->findings.count == 0 ||
                 result->findings.items[0]->shown.severity < job->options->fail_on;
}
