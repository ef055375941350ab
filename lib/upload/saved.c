#include "lib/upload/saved.h"

#include "lib/expect/evidence.h"
#include "lib/upload/inspection.h"
#include "wrap/envelope.h"

/* The file is judged as one, so its profiles have the labels that all its series agree on. */
static void note_series(pl_job *job, const pl_upload *upload)
{
    const pl_expectations *expectations = job->plan.settings->expectations;
    pl_workspace *space = job->space;
    if (!expectations || job->result->job != PROFLINT_VALIDATE)
        return;
    if (job->evidence)
        pl_keep_common_labels(&job->evidence->series, upload, &space->scratch);
    else
        job->evidence =
            pl_start_evidence(expectations, pl_series_of(upload, &space->result), &space->result);
    pl_arena_clear(&space->scratch);
}

static void check_items(pl_job *job, pl_request *request)
{
    const proflint_options *options = job->options;
    for (size_t i = 0; i < request->items.count; i++) {
        pl_inspection inspection = pl_plan_inspection(request, &request->items.items[i], options);
        job->inspection = &inspection;
        job->options = &inspection.options;
        pl_open_item(job);
        pl_validate_envelope(job);
        note_series(job, &inspection.draft.upload);
        job->stand_in = NULL;
        job->inspection = NULL;
        job->options = options;
        pl_forget_document(&job->space->reader);
    }
}

void pl_check_saved_requests(pl_job *job, pl_source *source)
{
    pl_workspace *space = job->space;
    pl_limits limits = job->options->limits;
    if (source->position > 0 || !pl_str_starts_with(source->window, "POST ") ||
        source->window.size > limits.size)
        return;

    pl_forget_document(&space->reader);
    pl_parcels bodies = pl_http.open(&(pl_parcel){.bytes = source->window}, &space->held);
    size_t spent = 0;
    for (size_t i = 0; i < bodies.count && spent < limits.size; i++) {
        const pl_parcel *body = &bodies.items[i];
        pl_parcels joined =
            body->is_chunked ? pl_chunked.open(body, &space->product) : (pl_parcels){0};
        pl_request request = {
            .head = body->head,
            .routing = pl_routing_of(body->head),
            .body = joined.count > 0 ? joined.items->bytes : body->bytes,
            .limits = limits,
            .codecs = &space->codecs,
            .arena = &space->product,
            .scratch = &space->scratch,
        };
        /* What is missing from the file was not missing from the request. */
        if (request.routing.route == PROFLINT_ROUTE_NONE || body->cut)
            continue;
        pl_read_request(&request);
        check_items(job, &request);
        spent += request.unpacked + request.wasted + space->product.size;
        pl_arena_clear(&space->product);
    }
    pl_arena_clear(&space->held);
    pl_open_input(job, source, 0, NULL);

    /* The repair of a file is its profile alone. */
    for (size_t i = 0; i < job->of_input.count; i++) {
        proflint_finding *shown = &job->of_input.items[i]->shown;
        if (shown->fix != PROFLINT_FIX_NONE)
            shown->needs =
                shown->fix == PROFLINT_FIX_LOSSY ? "proflint gate --lossy" : "proflint gate";
    }
}
