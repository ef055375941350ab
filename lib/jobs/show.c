#include "lib/jobs/show.h"

#include "lib/jobs/portrait.h"
#include "lib/jobs/validate.h"
#include "proto/decode.h"
#include "proto/importer.h"
#include "report/view/view.h"

static void deliver(void *job, pl_str chunk)
{
    pl_deliver(job, NULL, chunk);
}

/* The record in hand as the reader gave it, before any root cause was mended in memory. */
static const pl_document *read_again(const pl_job *job)
{
    const pl_document *mended = job->record.document;
    if (mended->dataset_count == 0)
        return mended;
    pl_document *document = PL_NEW(&job->space->record, pl_document, 1);
    if (mended->import) {
        document->payload = mended->text.data ? mended->text : mended->payload;
        pl_import_document(&job->records.reader, mended->import->importer, document, NULL);
        return document;
    }
    document->text = mended->text;
    document->payload = mended->payload;
    pl_decode(&job->space->reader, document, mended->layout);
    return document;
}

/* Validates the record in hand. Its marks are the sites that this adds to the first `earlier` of
 * the input's findings, and all the sites of the others. */
static pl_exhibit prepare(pl_job *job, size_t earlier)
{
    pl_arena *arena = &job->space->record;
    const pl_findings *findings = &job->of_input;
    size_t *sites_before = pl_alloc(arena, earlier, sizeof *sites_before);
    for (size_t i = 0; i < earlier; i++)
        sites_before[i] = findings->items[i]->sites.count;

    bool is_as_read = pl_validate_record(job);
    PL_VECTOR(pl_mark) marks = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const pl_finding *finding = findings->items[i];
        for (size_t site = i < earlier ? sites_before[i] : 0;
             !finding->is_known && site < finding->sites.count; site++) {
            pl_mark mark = {finding, &finding->sites.items[site], marks.count};
            PL_PUSH(arena, marks) = mark;
        }
    }
    return (pl_exhibit){
        .result = job->result,
        .document = is_as_read ? job->record.document : read_again(job),
        .record = job->record.number,
        .offset = job->record.offset,
        .marks = marks.items,
        .mark_count = marks.count,
        .arena = arena,
    };
}

static void hold(void *held, pl_str chunk)
{
    pl_append(held, chunk);
}

/* A note on all parts comes before them, but only the first part tells what the input is. */
static pl_str show_ahead(pl_job *job, const pl_exhibit *note)
{
    pl_buffer held = {.arena = &job->space->result};
    pl_page page = {{.arena = note->arena}, hold, &held};
    job->options->view->show_record(&page, note);
    pl_close_page(&page);
    return pl_buffer_bytes(&held);
}

static void show_records(pl_job *job, pl_page *page)
{
    const pl_view *view = job->options->view;
    pl_str preface = {0};
    bool is_first = true;
    /* The findings of a saved request's envelope go with the first record. */
    for (size_t earlier = 0; pl_advance(job); earlier = job->of_input.count) {
        pl_exhibit exhibit = prepare(job, earlier);
        bool is_note = job->record.is_about_input;
        bool is_ahead = is_note && job->records.framing == PL_PARTS;
        if (is_note && exhibit.mark_count == 0 && (is_ahead || !is_first))
            continue;
        if (is_ahead) {
            preface = show_ahead(job, &exhibit);
            continue;
        }
        exhibit.is_first = is_first;
        exhibit.preface = is_first ? preface : (pl_str){0};
        view->show_record(page, &exhibit);
        is_first = false;
    }
    pl_list_findings(job, job->of_input, &job->input_verdicts);
    view->finish(page, job->result);
    job->result->ok = true;
}

void pl_show(pl_job *job)
{
    pl_page page = {{.arena = &job->space->result}, deliver, job};
    job->result->has_given_notices = job->options->view->gives_notices;
    if (job->options->view->draw)
        pl_draw_portrait(job, &page);
    else
        show_records(job, &page);
    pl_close_page(&page);
}
