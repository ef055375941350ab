/* Loading the reference profile. */
#include <stdlib.h>

#include "lib/job.h"
#include "lib/options/refusal.h"
#include "rules/catalogue.h"

static void free_workspace(pl_workspace *space)
{
    if (space)
        pl_workspace_release(space);
    free(space);
}

void pl_free_reference(proflint_options *options)
{
    free_workspace(options->reference);
}

typedef struct loading {
    pl_workspace *space;
    pl_str bytes;
    const pl_dataset *data;
    const proflint_finding *fault;
} loading;

/* Of several records or profiles, the first that has one is taken. */
static void load(void *context)
{
    loading *job = context;
    pl_workspace *space = job->space;
    pl_arena *arena = &space->input;
    size_t size = job->bytes.size;
    pl_source source =
        pl_memory_source((pl_str){pl_alloc_copy(arena, job->bytes.data, size, size, 1), size});
    pl_records records;
    pl_open_records(&records, &space->reader, &source, 0, &space->stream_codecs, arena);
    pl_plan plan = pl_make_plan(pl_all_rules, &pl_default_options.settings, false, arena);

    for (pl_record record; !job->data && !job->fault && pl_next_record(&records, &record);) {
        pl_document *document = record.document;
        if (!document)
            continue;
        pl_findings findings = pl_run_pass(document, &plan, NULL, arena, &space->scratch);
        for (size_t i = 0; i < findings.count && !job->fault; i++)
            if ((findings.items[i]->kind->traits & (PL_REFUSED | PL_REWRAPS)) == PL_REFUSED)
                job->fault = &findings.items[i]->shown;
        for (size_t i = 0; i < document->dataset_count && !job->data; i++)
            if (document->datasets[i].profiles.count > 0)
                job->data = &document->datasets[i];
    }
}

proflint_status proflint_options_set_reference(proflint_options *options, const void *data,
                                               size_t size)
{
    if (!data && size > 0)
        return pl_refuse_option(options, "the reference is NULL");
    loading job = {.space = malloc(sizeof *job.space), .bytes = {data, size}};
    if (!job.space)
        return PROFLINT_NO_MEMORY;
    pl_workspace_init(job.space);
    pl_workspace_reset(job.space, options->limits);

    proflint_status status = PROFLINT_OK;
    pl_outcome outcome = pl_pool_try(&job.space->pool, load, &job);
    if (outcome == PL_OUT_OF_MEMORY)
        status = PROFLINT_NO_MEMORY;
    else if (outcome == PL_OVER_BUDGET)
        status = pl_refuse_option(options, "the reference needs more memory than the limit allows");
    else if (!job.fault && !job.data)
        status = pl_refuse_option(options, "the reference holds no profile");
    else if (job.fault)
        status =
            pl_refuse_option(options, "the reference must be a healthy profile, but has %s: %s",
                             job.fault->rule, job.fault->message);

    if (status != PROFLINT_OK) {
        free_workspace(job.space);
        return status;
    }
    free_workspace(options->reference);
    options->reference = job.space;
    options->settings.reference = job.data;
    return PROFLINT_OK;
}
